// Results for scripts. Fields may be added; changing or removing one takes a new schema number.
#pragma once

#include <string>
#include <vector>

#include "grader/output/feedback.h"
#include "grader/pipeline/result.h"

namespace lab {

std::string result_json(const Result& result);

/// Gradescope's results.json. An exercise that has no mark has no score there either, and `summary` gains a warning.
std::string gradescope_json(const std::vector<Feedback>& exercises, const std::string& summary);

/// What `lab exec` saw of one program.
std::string program_json(const std::vector<Finding>& findings, const std::vector<KernelProfile>& launches,
                         bool with_counters);

}  // namespace lab
