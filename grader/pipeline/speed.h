// An estimate of a GPU's time, ready to be shown in any format.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "emulator/report/estimate.h"
#include "grader/support/finding.h"

namespace lab {

/// All the launches of one kernel.
struct KernelSpeed {
  std::string kernel;
  size_t launches = 0;
  double us = 0;
  uint64_t blocks = 0;  ///< These three are of the longest launch.
  unsigned threads = 0;
  emu::LaunchEstimate longest;
};

/// The estimates for the course's own kernels on one piece of work. Zero means that there is none.
struct Baseline {
  double solution_us = 0;
  double tuned_us = 0;
  double limit_us = 0;  ///< The least that the memory and the arithmetic units allow.
  double solution_instructions = 0;
  double solution_bytes = 0;
};

struct Speed {
  emu::GpuFigures gpu;
  std::string work;  ///< In a few words; empty for a whole program.
  double us = 0;
  double instructions = 0;
  double memory_bytes = 0;
  std::vector<KernelSpeed> kernels;  ///< The longest first.
  Finding change;                    ///< The one most worth making; or none, near the hardware's limit.

  Baseline baseline;
  double previous_us = 0;  ///< Of the student's attempt before this one, or zero.
};

}  // namespace lab
