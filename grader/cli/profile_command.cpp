#include <unistd.h>

#include "grader/cli/common.h"
#include "grader/output/text.h"
#include "grader/pipeline/estimate/gpu_file.h"
#include "grader/pipeline/grade/single_run.h"

namespace lab {

int profile_command(const ProfileArguments& arguments) {
  const Course course = load_course(course_folder());
  const Answer answer = load_answer(course, course.find(arguments.exercise), arguments.answer);
  const Case test = picture_case(answer.exercise(), picture_input(course, answer.exercise()));
  const std::string gpu = arguments.gpu.empty() ? kMarkedGpu : arguments.gpu;
  load_gpu(course, gpu);  // A mistyped name is reported at once.
  ProfileRun run = run_counted(answer, test, gpu);
  if (arguments.answer.is_students_own()) compare_with_previous(course, run.result);

  // A wrong answer's counters are still worth seeing; those of one that was stopped are not.
  const Style style = style_for(STDOUT_FILENO);
  print(exercise_text(run.result, style));
  if (run.result.verdict == Verdict::kTodo) print(todo_text(answer));
  if (run.profile) print("\nCounted on " + test.description + ":\n\n" + profile_text(*run.profile, style));
  if (run.result.speed) print(speed_text(*run.result.speed, style));
  return exit_status_of(run.result.verdict);
}

}  // namespace lab
