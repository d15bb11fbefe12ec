// Registers and spills, which PTX does not show. ptxas gives them with no GPU.
#pragma once

#include "emulator/report/gpu.h"
#include "grader/pipeline/compile/build.h"

namespace lab {

/// Assembles the build's optimised PTX for this GPU. Throws LabError.
emu::EstimateRequest estimate_request(const Build& build, const emu::GpuFigures& gpu, const ProcessLimits& limits);

}  // namespace lab
