// How many blocks of a kernel one multiprocessor holds at once.
#pragma once

#include "emulator/machine/warp.h"
#include "emulator/report/estimate.h"

namespace emu {

struct Occupancy {
  unsigned blocks = 0;
  Limiter limiter = Limiter::kThreads;
};

Occupancy occupancy_of(const GpuFigures& gpu, unsigned threads, unsigned registers, size_t shared_bytes);

/// The most threads that the registers of one multiprocessor can serve.
unsigned threads_within_registers(const GpuFigures& gpu, unsigned registers);

/// Zeros for a kernel that ptxas has not seen.
KernelResources resources_of(const Kernel& kernel, const EstimateRequest& request);

}  // namespace emu
