#include "grader/teaching/gradescope/autograde.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <random>
#include <sstream>

#include "grader/pipeline/grade/grade.h"
#include "grader/support/process/sandbox.h"
#include "grader/support/text.h"
#include "grader/teaching/submissions/wanted.h"

namespace lab {
namespace {

/// No distribution gives out the ids from here up. What one answer leaves running cannot reach the next one's grading.
constexpr uid_t kFirstUser = 61'000;

Feedback without_grading(const Assignment& assignment, Verdict verdict, const std::string& reason) {
  return {assignment.exercise->name(), verdict, 0, assignment.max_score(), reason + "\n"};
}

/// Runs in the worker, so the seed is known nowhere else. Returns the verdict, the score and the text.
std::string grade_here(const Answer& answer, bool has_own_user) {
  // Messages then name the answer as the student's own course does.
  fs::current_path(answer.course.folder);
  const std::optional<std::string> no_sandbox = sandbox_problem();
  if (no_sandbox && !has_own_user) {
    return fmt::format("{} 0 The answer was not run: that needs root or a sandbox. {}\n",
                       static_cast<int>(Verdict::kError), *no_sandbox);
  }
  const uint32_t seed = std::random_device()();
  const std::vector<Case> cases =
      is_unattempted(answer) ? std::vector<Case>() : make_cases(answer.course, answer.exercise(), seed);
  // Two compilers that read Thrust need more memory than Gradescope gives.
  ExerciseResult result = grade(answer, cases, {.sandboxed = !no_sandbox, .side_by_side = false});
  if (result.smallest_failure) {
    result.smallest_failure->replay =
        fmt::format("./lab grade {} --seed {}{}", result.name, seed, result.smallest_failure->case_option());
  }
  return fmt::format("{} {} {}\nGraded on the emulator, {} a sandbox, with seed {}.\n",
                     static_cast<int>(result.verdict), result.score, feedback_of(result).text,
                     no_sandbox ? "without" : "in", seed);
}

Feedback grade_apart(const Answer& answer, uid_t user, Deadline deadline) {
  const bool is_root = geteuid() == 0;
  answer.assignment.rubric->load_code();  // Only root may read the private cases.
  const WorkerResult done = run_worker([&] { return grade_here(answer, is_root); }, user, deadline);
  if (!done.text) {
    return without_grading(answer.assignment, Verdict::kError,
                           done.is_late ? "The autograder's time ran out while it was grading this answer."
                                        : "The grading of this answer was cut short. Did it use too much memory?");
  }
  Feedback feedback = without_grading(answer.assignment, Verdict::kError, "");
  std::istringstream stream(*done.text);
  int verdict = 0;
  (stream >> verdict >> feedback.score).ignore();
  feedback.verdict = static_cast<Verdict>(verdict);
  std::getline(stream, feedback.text, '\0');
  return feedback;
}

}  // namespace

Deadline fair_deadline(Deadline now, Deadline deadline, size_t count) {
  constexpr std::chrono::seconds kEnough{20};  // For a right answer, on half a core.
  const auto all = static_cast<int64_t>(count);
  return std::max<Deadline>(now + (deadline - now) / all, deadline - kEnough * (all - 1));
}

Autograding autograde(const Course& course, const fs::path& submission, Deadline deadline,
                      const std::function<void(const Autograding&)>& save) {
  Autograding done;
  for (const Assignment& assignment : course.assignments) {
    done.exercises.push_back(
        without_grading(assignment, Verdict::kError, "The autograder stopped before it got here."));
  }
  save(done);

  const ScratchFolder copies;
  const Student student = take_in_one(submission, "submission", wanted_answers(course), copies.path());
  for (const std::string& note : student.notes) done.notes += note + "\n";
  std::vector<size_t> waiting;
  for (size_t i = 0; i < course.assignments.size(); ++i) {
    const Assignment& assignment = course.assignments[i];
    const Exercise& exercise = *assignment.exercise;
    if (student.withheld.contains(exercise.name())) {
      done.exercises[i] = without_grading(assignment, Verdict::kError, student.withheld.at(exercise.name()));
    } else if (student.answers.contains(exercise.name())) {
      waiting.push_back(i);
    } else {
      done.exercises[i] = without_grading(assignment, Verdict::kTodo,
                                          fmt::format("No file defines {}. Hand in problem_sets/{}/student_func.cu.",
                                                      exercise.entry_point, exercise.folder));
    }
  }
  save(done);

  size_t left = waiting.size();
  for (const size_t i : waiting) {
    const Assignment& assignment = course.assignments[i];
    const HandedAnswer& handed = student.answers.at(assignment.exercise->name());
    const Answer answer{course, assignment, {course.student_file(*assignment.exercise), load_source(handed.file).text}};
    done.exercises[i] = grade_apart(answer, kFirstUser + static_cast<uid_t>(i),
                                    fair_deadline(std::chrono::steady_clock::now(), deadline, left--));
    done.exercises[i].text += fmt::format("Your file: {}\n", handed.origin);
    save(done);
  }
  return done;
}

}  // namespace lab
