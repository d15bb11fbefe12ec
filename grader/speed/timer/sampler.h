// Times the entry point, in the process that calls it. docs/student/performance.md gives the method and its reasons.
#pragma once

#include "grader/speed/timer/plan.h"

namespace lab {

/// Throws DeviceError.
TimerReport follow(const Plan& plan);

}  // namespace lab
