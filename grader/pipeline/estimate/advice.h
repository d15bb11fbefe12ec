// From the launches' estimates to what a student is told.
#pragma once

#include "emulator/report/report.h"
#include "grader/pipeline/compile/workspace.h"
#include "grader/pipeline/speed.h"

namespace lab {

/// With no `call`, the time is that of the launches alone. `baseline` may be empty.
Speed speed_of(const std::vector<emu::Launch>& launches, const std::optional<emu::CallEstimate>& call,
               const emu::GpuFigures& gpu, const Baseline& baseline, const Workspace& workspace);

}  // namespace lab
