// From the emulator's counters to efficiency marks, and to a profile.
#pragma once

#include <optional>
#include <vector>

#include "grader/exercise/exercise.h"
#include "grader/pipeline/compile/workspace.h"
#include "grader/pipeline/execute/execution.h"
#include "grader/pipeline/result.h"

namespace lab {

emu::Counters total_of(const std::vector<emu::Launch>& launches);

/// One entry for each launch, at the user's lines.
std::vector<KernelProfile> locate_launches(const std::vector<emu::Launch>& launches, const Workspace& workspace);

/// Adds up the launches of each kernel.
Profile profile_of(const std::vector<KernelProfile>& launches);

struct Efficiency {
  std::vector<EfficiencyMark> marks;
  std::vector<Finding> warnings;  ///< One for each mark lost.
};

/// `marks` are shared equally among the thresholds, and each share is won whole or lost.
Efficiency judge_efficiency(const std::vector<Threshold>& thresholds, double marks, const Execution& counted,
                            const Workspace& workspace, const Case& test);

}  // namespace lab
