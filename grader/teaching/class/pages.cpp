#include "grader/teaching/class/pages.h"

#include <algorithm>
#include <set>

#include "grader/support/installation.h"
#include "grader/teaching/class/feedback_page.h"
#include "grader/teaching/class/marker.h"
#include "grader/teaching/class/store.h"

namespace lab {
namespace {

Facts record_facts(const GradeRecord& record) {
  Facts facts = {
      {"answer's SHA-256", record.result.source_hash}, {"graded at", record.graded_at}, {"lab", record.lab_version}};
  if (!record.device.empty()) facts.emplace_back("device", record.device);
  const Facts setup = facts_of(record.setup);
  facts.insert(facts.end(), setup.begin(), setup.end());
  return facts;
}

/// Those that all the exercises have in common.
Facts run_facts(const Run& run) {
  Facts facts = facts_of(run.exercises.front().setup);
  for (const RunExercise& exercise : run.exercises) {
    const Facts own = facts_of(exercise.setup);
    std::erase_if(facts, [&](const auto& fact) { return std::find(own.begin(), own.end(), fact) == own.end(); });
  }
  facts.insert(facts.begin(), {{"collected at", time_now()}, {"lab", installation().version}});
  return facts;
}

}  // namespace

std::vector<Mark> write_feedback(const Course& course, const RunFolder& folder, const Run& run, const Student& student,
                                 const Overrides& overrides) {
  std::vector<Mark> marks;
  StudentFeedback feedback{student.label, student.notes};
  for (const RunExercise& exercise : run.exercises) {
    ExerciseFeedback& part = feedback.exercises.emplace_back();
    std::optional<GradeRecord> record;
    if (student.answers.contains(exercise.name)) {
      const HandedAnswer& answer = student.answers.at(exercise.name);
      record = load_record(folder, exercise, sha256_of(answer));
      part.is_late = answer.is_late;
      part.origin = answer.origin;
      part.source = read_answer(folder, sha256_of(answer));
    }
    const Mark& mark = marks.emplace_back(mark_of(course, student, exercise, record, overrides));
    if (course.has_exercise(exercise.name) && course.find(exercise.name).is_private) {
      feedback.exercises.pop_back();
      continue;
    }
    part.name = exercise.name;
    part.title = exercise_in(course.folder, exercise.name).title;
    part.mark = mark.mark;
    part.max_mark = exercise.max_score;
    part.reason = mark.reason;
    if (mark.is_overridden) part.override_reason = mark.override_reason;
    if (!record) continue;
    part.replay = student_replay(exercise);
    part.record = record_facts(*record);
    part.result = std::move(record->result);
  }
  write_file(folder.path / page_of(student), feedback_page(feedback));
  return marks;
}

void remove_stale_feedback(const RunFolder& folder, const Run& run) {
  std::set<fs::path> current;
  for (const Student& student : run.students) current.insert(folder.path / page_of(student));
  for (const fs::path& file : fs::directory_iterator(folder.feedback())) {
    if (!current.contains(file) && (file.extension() == ".html" || file.extension() == ".part")) fs::remove(file);
  }
}

void write_class_page(const RunFolder& folder, const Run& run, const Collected& collected) {
  ClassSummary summary{
      .title = run.title, .flags = collected.flags, .notes = collected.notes, .record = run_facts(run)};
  summary.notes.insert(summary.notes.begin(), collected.warnings.begin(), collected.warnings.end());
  for (const RunExercise& exercise : run.exercises) summary.exercises.push_back({exercise.name, exercise.max_score});
  for (size_t i = 0; i < run.students.size(); ++i) {
    const Student& student = run.students[i];
    const std::vector<Mark>& marks = collected.marks[i];
    summary.students.push_back(
        {student.label, page_of(student), student.is_late, {marks.begin(), marks.end()}, student.notes});
  }
  for (const Move& move : collected.moves) summary.moved.push_back(move_text(move));
  write_file(folder.class_page(), class_page(summary));
}

}  // namespace lab
