// Answers and starters, laid out for JPlag and MOSS: similarity/EXERCISE/base/ and submissions/STUDENT/.
#pragma once

#include <string>

#include "grader/teaching/class/run.h"
#include "grader/teaching/class/run_folder.h"

namespace lab {

/// Neither tool knows CUDA. A launch becomes kernel(grid, block)(arguments), and words such as __global__ go. Every
/// line keeps its number.
std::string as_plain_cpp(std::string text);

void export_for_similarity(const Course& course, const RunFolder& folder, const Run& run);

}  // namespace lab
