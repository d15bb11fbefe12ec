// Results for scripts. Fields may be added; changing or removing one takes a new schema number.
#pragma once

#include <string>
#include <vector>

#include "grader/result/result.h"

namespace lab {

std::string result_json(const Result& result);

/// What `lab exec` saw of one program.
std::string program_json(const std::vector<Finding>& findings, const std::vector<KernelProfile>& launches,
                         bool with_counters);

}  // namespace lab
