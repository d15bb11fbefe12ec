// Answers that are the same as each other or as a solution, comments and white space aside. No mark depends on this.
#pragma once

#include <vector>

#include "grader/classroom/run.h"
#include "grader/classroom/run_folder.h"
#include "grader/page/class_page.h"

namespace lab {

/// Untouched starters are alike too, and are left out.
std::vector<ClassFlag> find_copies(const Course& course, const RunFolder& folder, const Run& run);

}  // namespace lab
