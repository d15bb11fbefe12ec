// What an instructor uploads to Gradescope.
#pragma once

#include "grader/course/course.h"

namespace lab {

/// The scripts of tools/gradescope, and in course/ a handout for them to build. `minutes` is the assignment's timeout.
void write_autograder_zip(const Course& course, unsigned minutes, const std::filesystem::path& zip);

}  // namespace lab
