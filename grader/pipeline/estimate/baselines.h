// reference_images/NN_name/estimates.toml: the estimates for an exercise's solution and tuned kernel. A handout has
// these figures, and not that code.
#pragma once

#include <map>
#include <string>

#include "grader/course/course.h"
#include "grader/pipeline/speed.h"

namespace lab {

/// By the name of the GPU's file, and then by the name of a benchmark or kReferenceCase.
using Baselines = std::map<std::string, std::map<std::string, Baseline>>;

/// The course's file, or else the lab's own. It may not exist.
std::filesystem::path baselines_file(const Course& course, const Exercise& exercise);

/// Empty if there is no file. Throws UsageError for a damaged one.
Baselines load_baselines(const Course& course, const Exercise& exercise);
void save_baselines(const Course& course, const Exercise& exercise, const Baselines& baselines);

}  // namespace lab
