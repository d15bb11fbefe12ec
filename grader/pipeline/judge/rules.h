// Right answers that dodge the exercise. These catch shortcuts, not forgery, and accuse only on firm evidence.
#pragma once

#include <optional>

#include "grader/pipeline/judge/judge.h"

namespace lab {

/// `arrays` are the case's buffers after the call.
std::optional<Finding> changed_input(const Case& test, const std::vector<Array>& arrays);

/// Looks at where the bytes of the right outputs came from, and at how much of the input the kernels read.
/// `trials` go from small to large, and hold `counted`, which passed.
std::optional<Finding> computed_on_host(const std::vector<Trial>& trials, const Trial& counted,
                                        bool kernels_do_arithmetic);

}  // namespace lab
