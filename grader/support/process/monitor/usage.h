// What everything in the sandbox uses together. The kernel's own limits count each process alone, and spare root.
#pragma once

#include <optional>

#include "grader/support/process/process.h"

namespace lab {

/// A sandbox that cannot be counted is over its limit.
std::optional<Ending> exceeded_limit(const ProcessLimits& limits) noexcept;

}  // namespace lab
