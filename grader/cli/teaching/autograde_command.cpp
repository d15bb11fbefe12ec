#include <algorithm>

#include "grader/cli/common.h"
#include "grader/cli/distribution_commands.h"
#include "grader/output/json.h"
#include "grader/support/errors.h"
#include "grader/teaching/gradescope/autograde.h"

namespace lab {

int autograde_command(const AutogradeArguments& arguments) {
  const Deadline deadline = std::chrono::steady_clock::now() + std::chrono::seconds(arguments.seconds);
  const Course course = load_course(course_folder());
  if (!fs::exists(arguments.submission)) throw UsageError(arguments.submission + " does not exist.");
  const Autograding done = autograde(course, arguments.submission, deadline, [&](const Autograding& so_far) {
    write_file(arguments.results, gradescope_json(so_far.exercises, so_far.notes));
  });
  ExitStatus status = kAllPassed;
  for (const Feedback& exercise : done.exercises) status = std::max(status, exit_status_of(exercise.verdict));
  return status;
}

}  // namespace lab
