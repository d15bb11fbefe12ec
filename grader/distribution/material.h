// The allow-list: what students may have of a course. What it does not name never leaves.
#pragma once

#include "grader/course/course.h"
#include "grader/distribution/bundle.h"

namespace lab {

/// What is needed beside a lab that is ready built: course.toml, and the lessons, starters, hints and pictures of the
/// course's exercises. Each answer is its pristine starter.
Bundle course_material(const Course& course);

/// The same, and the source from which the lab builds itself for those exercises.
Bundle source_material(const Course& course);

/// The solutions and tuned kernels of the course's exercises.
Bundle solution_material(const Course& course);

/// Whether the folder holds the lab's source, as a checkout and a handout do.
bool has_lab_source(const std::filesystem::path& folder);

BundledFile load_bundled(const std::filesystem::path& file);

}  // namespace lab
