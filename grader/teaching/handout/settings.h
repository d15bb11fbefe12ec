// course.toml as students get it.
#pragma once

#include <string>

#include "grader/course/course.h"

namespace lab {

/// The settings in `course.folder`, for the exercises of `course` alone, and without the instructor's comments.
std::string students_settings(const Course& course);

}  // namespace lab
