#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "grader/cli/common.h"
#include "grader/cli/on_demand.h"
#include "grader/cli/report.h"
#include "grader/course/progress.h"
#include "grader/output/json.h"
#include "grader/output/junit.h"
#include "grader/output/text.h"
#include "grader/pipeline/grade/grade.h"
#include "grader/support/errors.h"
#include "grader/support/text.h"

namespace lab {
namespace {

/// All are read before any is graded, so that a mistyped name or path is reported at once.
std::vector<Answer> load_answers(const Course& course, const GradeArguments& arguments) {
  if (arguments.exercises.size() != 1 && (!arguments.answer.source.empty() || !arguments.only_case.empty())) {
    throw UsageError("--source and --case need exactly one exercise, as in: grade NAME --source answer.cu");
  }
  std::vector<const Assignment*> chosen;
  for (const std::string& name : arguments.exercises) {
    const Assignment* assignment = &course.find(name);
    if (std::find(chosen.begin(), chosen.end(), assignment) == chosen.end()) chosen.push_back(assignment);
  }
  for (const Assignment& assignment : course.assignments) {
    const bool has_file = !arguments.answer.tuned || fs::exists(course.tuned_file(*assignment.exercise));
    if (arguments.exercises.empty() && has_file) chosen.push_back(&assignment);
  }
  if (chosen.empty()) throw UsageError("This course has no tuned kernels.");

  std::vector<Answer> answers;
  answers.reserve(chosen.size());
  for (const Assignment* assignment : chosen) answers.push_back(load_answer(course, *assignment, arguments.answer));
  return answers;
}

std::string replay_command(const Answer& answer, const GradeArguments& arguments, uint32_t seed,
                           const FailingCase& failure, std::string_view verb = "grade") {
  std::string command = fmt::format("{} {} {} --seed {}{}", lab_command(answer.course), verb, answer.exercise().name(),
                                    seed, failure.case_option());
  if (arguments.answer.solution) command += " --solution";
  if (arguments.answer.tuned) command += " --tuned";
  if (!arguments.answer.source.empty()) command += " --source " + shell_word(arguments.answer.source);
  if (arguments.backend != "auto" && verb == "grade") command += " --backend " + arguments.backend;
  return command;
}

void save_progress(const Course& course, const ExerciseResult& result) {
  try {
    record_attempt(course.folder, result.name,
                   {std::string(name_of(result.verdict)), result.score, result.source_hash});
  } catch (const LabError& error) {
    note(fmt::format("Your progress was not saved: {}", error.what()));
  }
}

std::string next_step_text(const Answer& answer, const GradeArguments& arguments, const ExerciseResult& result) {
  if (result.verdict == Verdict::kTodo) return todo_text(answer);
  if (result.verdict == Verdict::kError)
    return fmt::format("  To find out why: {} doctor\n", lab_command(answer.course));
  if (arguments.answer.solution || arguments.answer.tuned || !is_marked(result.verdict)) return "";
  if (result.verdict != Verdict::kPass) return stuck_text(answer);
  if (!arguments.answer.is_students_own() || result.score == result.max_score) return "";
  return fmt::format("  Line by line: {} profile {}\n", lab_command(answer.course), result.name);
}

/// In text each exercise has been shown already, as soon as it was graded.
std::string closing_text(const Result& result, const std::string& format) {
  if (format == "json") return result_json(result);
  if (format == "junit") return junit_xml(result);
  if (format == "gradescope") return gradescope_json(feedback_of(result), summary_text(result));
  return summary_text(result);
}

}  // namespace

int grade_command(const GradeArguments& arguments) {
  const Course course = load_course(course_folder());
  const std::vector<Answer> answers = load_answers(course, arguments);
  GradeOptions options{choose_gpu(arguments.backend), arguments.answer.tuned, arguments.only_case.empty()};
  const bool as_text = arguments.format == "text";
  Result result{options.gpu ? options.gpu->name : "", arguments.seed.value_or(fresh_seed())};

  Report report(course, arguments);
  ExitStatus status = kAllPassed;
  for (const Answer& answer : answers) {
    std::future<Build> started = start_build(answer, options);
    options.two_cases_at_once = true;
    options.started = &started;
    const std::vector<Case> cases = choose_cases(answer, arguments.only_case, result.seed);
    ReportData report_data;
    options.report_data = &report_data;
    ExerciseResult graded =
        (speed_marks(course, answer.exercise()) ? on_demand<SpeedCommands>().grade : grade)(answer, cases, options);
    if (graded.smallest_failure) {
      graded.smallest_failure->replay = replay_command(answer, arguments, result.seed, *graded.smallest_failure);
    }
    if (arguments.answer.is_students_own()) compare_with_previous(course, graded);
    if (arguments.answer.is_students_own() && options.for_marks && is_marked(graded.verdict))
      save_progress(course, graded);
    const bool is_traceable = graded.smallest_failure && graded.smallest_failure->fails_alone &&
                              (graded.verdict == Verdict::kFault || !graded.smallest_failure->story.empty());
    const std::string tracing =
        is_traceable
            ? "  Step through it: " +
                  printable(replay_command(answer, arguments, result.seed, *graded.smallest_failure, "trace")) + "\n"
            : "";
    if (as_text)
      print(exercise_text(graded, style_for(STDOUT_FILENO)) + tracing + next_step_text(answer, arguments, graded) +
            "\n");
    status = std::max(status, exit_status_of(graded.verdict));
    report.add(answer, cases, graded, report_data, result);
    result.exercises.push_back(std::move(graded));
  }
  print(closing_text(result, arguments.format));
  report.write();
  return status;
}

}  // namespace lab
