// An estimate of a GPU's time, ready to be shown in any format.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "emulator/report/estimate.h"
#include "grader/base/finding.h"
#include "grader/result/style.h"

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

// The words that the terminal and the page share.

/// "4.2 us", "1,175 us", "83 ms"
std::string time_text(double us);
std::string speed_heading(const Speed& speed);
/// Whose time, and how long. The answer's comes first.
std::vector<std::pair<std::string, double>> compared_times(const Speed& speed);
/// In Nsight Compute's terms.
std::string_view bound_name(const emu::LaunchEstimate& launch);
/// Each bound's name, and its share of the launch's time.
std::vector<std::pair<std::string, double>> bound_shares(const emu::LaunchEstimate& launch);
std::string kernel_heading(const KernelSpeed& kernel);
/// Registers, spills and occupancy; and the place on the roofline.
std::string resources_text(const KernelSpeed& kernel);
std::string roofline_text(const KernelSpeed& kernel, const emu::GpuFigures& gpu);
/// One sentence, for a grading: the time, and how close it is to the tuned kernel's.
std::string goal_text(const Speed& speed);

std::string speed_text(const Speed& speed, const Style& style);

}  // namespace lab
