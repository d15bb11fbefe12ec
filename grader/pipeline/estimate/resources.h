// Registers and spills, which PTX does not show. ptxas gives them with no GPU.
#pragma once

#include <string_view>

#include "emulator/report/gpu.h"
#include "grader/pipeline/compile/build.h"

namespace lab {

/// From what `ptxas -v` prints.
std::map<std::string, emu::KernelResources> parse_resources(std::string_view log);

/// Assembles the build's optimised PTX for this GPU. Throws LabError.
emu::EstimateRequest estimate_request(const Build& build, const emu::GpuFigures& gpu, const ProcessLimits& limits);

}  // namespace lab
