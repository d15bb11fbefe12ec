// Answers that are the same as each other or as a solution, comments and white space aside. No mark depends on this.
#pragma once

#include <vector>

#include "grader/teaching/class/class_page.h"
#include "grader/teaching/class/run.h"
#include "grader/teaching/class/run_folder.h"

namespace lab {

/// Untouched starters are alike too, and are left out.
std::vector<ClassFlag> find_copies(const Course& course, const RunFolder& folder, const Run& run);

}  // namespace lab
