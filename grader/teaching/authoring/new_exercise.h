// A working exercise for an instructor to edit, made from the files of template/.
#pragma once

#include "grader/course/course.h"

namespace lab {

/// Adds it to course.toml too. Throws UsageError before writing any file, if the name will not do.
void write_new_exercise(const Course& course, const std::string& name);

/// Whether it has become another exercise, and still has the hints that it began with.
bool has_template_hints(const Exercise& exercise);

}  // namespace lab
