// Times the entry point, in the process that calls it. docs/performance.md gives the method and its reasons.
#pragma once

#include "grader/bench/timer/plan.h"

namespace lab {

/// Throws DeviceError.
TimerReport follow(const Plan& plan);

}  // namespace lab
