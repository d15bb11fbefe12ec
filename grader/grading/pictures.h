// The pictures that show one run of a case that was made from a picture.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "grader/judge/judge.h"
#include "grader/result/preview.h"

namespace lab {

/// One of the case's arrays, as it is saved.
Array drawn(const Exercise& exercise, const Case& test, const Array& array);

/// "input" and "reference"; then, if the trial has an output, "output" and "difference".
std::vector<Captioned> draw_run(const Exercise& exercise, const Case& test, const Trial& trial);

/// Saves each as CAPTION.png, and returns a line that says so.
std::string save_run(const std::vector<Captioned>& pictures, const std::filesystem::path& folder);

/// Throws UsageError if save_run would overwrite `file`.
void protect_from_run(const std::filesystem::path& file, const std::filesystem::path& folder);

}  // namespace lab
