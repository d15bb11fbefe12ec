// What the code of a command that comes with an exercise defines. Its rubric.toml declares the command.
#pragma once

#include "grader/cli/common.h"

namespace lab {

/// Returns the exit status. `rubric` is the one that declares it.
extern "C" int run_course_command(const Course& course, const Rubric& rubric, const CourseCommandArguments& arguments);

}  // namespace lab
