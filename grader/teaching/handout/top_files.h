// What stands at the top of a student's folder: its own README, and for an installed lab a small launcher.
#pragma once

#include <filesystem>

#include "grader/course/course.h"
#include "grader/teaching/handout/bundle.h"

namespace lab {

/// It lists the lessons that `bundle` has, and tells of building and of `git pull` if that has the lab's source.
BundledFile students_readme(const Course& course, const Bundle& bundle);

/// A `./lab` that starts `program`, so that every lesson and job script works as it does in a checkout.
BundledFile small_launcher(const std::filesystem::path& program);

}  // namespace lab
