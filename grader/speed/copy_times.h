// The copies that a benchmark is set beside: within the device, and between the host and the device.
#pragma once

#include <vector>

#include "grader/speed/timing.h"

namespace lab {

struct CopyTimes {
  double gbs = 0;  ///< Of a large copy, read and written.
  double peak_gflops = 0;
  /// For each workload, a copy that moves as many bytes. Its report has the times of the workload's own transfers.
  std::vector<Timed> alike;
};

/// Throws LabError if the large copy fails.
CopyTimes time_copies(const Course& course, const Build& copier, Mode mode,
                      const std::vector<const Workload*>& workloads);

}  // namespace lab
