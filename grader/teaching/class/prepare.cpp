#include "grader/teaching/class/prepare.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/course/speed_marks.h"
#include "grader/pipeline/grade/answer.h"
#include "grader/support/errors.h"
#include "grader/support/sha256.h"
#include "grader/support/text.h"
#include "grader/teaching/class/overrides.h"
#include "grader/teaching/class/store.h"
#include "grader/teaching/gradebook/gradebook.h"
#include "grader/teaching/submissions/wanted.h"

namespace lab {
namespace {

constexpr size_t kLargestCopy = 64 * kMegabyte;

/// Under its hash, so that an earlier answer stays beside its result when the student hands in another.
void keep_answer(const RunFolder& folder, HandedAnswer& answer) {
  const fs::path kept = folder.answer(sha256(read_file(answer.file, kLargestCopy)));
  fs::create_directories(kept.parent_path());
  fs::rename(answer.file, kept);
  answer.file = kept.lexically_relative(folder.path);
}

void take_submissions(const RunFolder& folder, const fs::path& source, const std::vector<WantedAnswer>& wanted,
                      Run& run) {
  fs::remove_all(folder.incoming());
  Intake intake = take_in(source, wanted, folder.incoming());
  for (Student& student : intake.students) {
    for (auto& entry : student.answers) keep_answer(folder, entry.second);
  }
  fs::remove_all(folder.incoming());
  run.title = printable(fs::weakly_canonical(source).filename().string());
  run.layout = intake.layout;
  run.students = std::move(intake.students);
  run.notes = std::move(intake.notes);
}

std::vector<Grading> unsettled_gradings(const RunFolder& folder, const Run& run) {
  std::vector<Grading> gradings;
  for (const RunExercise& exercise : run.exercises) {
    std::set<std::string> seen;
    for (const Student& student : run.students) {
      if (!student.answers.contains(exercise.name)) continue;
      const Grading grading{exercise.name, sha256_of(student.answers.at(exercise.name))};
      if (seen.insert(grading.source_sha256).second && !is_settled(folder, run, grading)) gradings.push_back(grading);
    }
  }
  return gradings;
}

}  // namespace

std::vector<const Assignment*> chosen_assignments(const Course& course, const std::vector<std::string>& only) {
  std::set<const Assignment*> named;
  for (const std::string& name : only) named.insert(&course.find(name));
  std::vector<const Assignment*> chosen;
  for (const Assignment& assignment : course.assignments) {
    if (only.empty() ? !assignment.is_private : named.contains(&assignment)) chosen.push_back(&assignment);
  }
  return chosen;
}

Run prepare_run(const Course& course, const RunFolder& folder, const RunRequest& request) {
  std::optional<Run> earlier;
  if (fs::exists(folder.run())) earlier = load_run(folder);
  load_history(folder);
  const uint32_t seed = request.seed.value_or(earlier ? earlier->choices().seed : fresh_seed());

  Run run;
  const std::vector<const Assignment*> chosen = chosen_assignments(course, request.only);
  for (const Assignment* assignment : chosen) {
    const std::optional<SpeedMarks> speed = speed_marks(course, *assignment->exercise);
    if (speed && request.backend != "gpu") {
      throw UsageError("course.toml gives " + assignment->exercise->name() +
                       " marks for speed, which need a GPU. Grade with --backend gpu, or take them out of [speed].");
    }
    run.exercises.push_back({assignment->exercise->name(), assignment->max_score() + (speed ? speed->marks : 0),
                             current_setup(course, *assignment, {seed, request.backend, request.sandboxed})});
  }
  std::vector<WantedAnswer> wanted = wanted_answers(course);
  for (WantedAnswer& each : wanted) each.is_graded = std::ranges::count(run.exercise_names(), each.exercise) > 0;
  take_submissions(folder, request.source, wanted, run);
  read_overrides(course, folder, run);
  run.pending = unsettled_gradings(folder, run);
  // The marks for other exercises belong in another column.
  if (earlier && earlier->exercise_names() == run.exercise_names()) run.gradebook_column = earlier->gradebook_column;
  adopt_gradebook(folder, request.gradebook, run);

  save_run(folder, run);
  start_overrides(folder);
  remove_drafts(folder);
  return run;
}

void adopt_gradebook(const RunFolder& folder, const GradebookChoice& choice, Run& run) {
  if (choice.file.empty() && !run.gradebook_column) return;
  const GradebookChoice used =
      choice.file.empty() ? GradebookChoice{folder.exported_gradebook(), *run.gradebook_column} : choice;
  std::error_code missing;
  if (fs::equivalent(used.file, folder.filled_gradebook(), missing)) {
    throw UsageError(fmt::format("The lab writes {}. Give --gradebook the file that the LMS exported.", choice.file));
  }
  const auto late_ids = fill_gradebook({used.file, used.column, run.exercise_names()}, {}).late_ids;
  if (!choice.file.empty()) write_durably(folder.exported_gradebook(), read_file(used.file, kLargestCopy));
  run.gradebook_column = used.column;

  // Moodle's download does not say who was late, but its worksheet does.
  for (Student& student : run.students) {
    if (std::count(late_ids.begin(), late_ids.end(), student.id) == 0) continue;
    student.is_late = true;
    for (auto& entry : student.answers) entry.second.is_late = true;
  }
}

}  // namespace lab
