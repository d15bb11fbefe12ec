// What to look for among a student's files.
#pragma once

#include <vector>

#include "grader/course/course.h"
#include "grader/teaching/submissions/intake.h"

namespace lab {

/// One for each of the course's assignments, in their order, and all to be graded.
std::vector<WantedAnswer> wanted_answers(const Course& course);

}  // namespace lab
