// From what a launch asks of a GPU to the time that it takes.
#pragma once

#include "emulator/estimate/caches.h"
#include "emulator/estimate/demand.h"
#include "emulator/estimate/occupancy.h"

namespace emu {

/// What the meter saw, scaled up to the whole launch.
struct Sample {
  double blocks = 0;
  unsigned threads = 0;  ///< In a block.
  KernelResources resources;
  size_t shared_bytes = 0;
  Occupancy occupancy;

  Charges charges;
  MemoryTotals memory;
  double block_cycles = 0;  ///< From the start of each block to its end, if nothing else were running; in all.
  double longest_block = 0;
  double flops = 0;
  double instructions = 0;
};

/// `launched_at` is blamed for what is wrong with the shape of the launch.
LaunchEstimate estimate_launch(Sample sample, const GpuFigures& gpu, const Place& launched_at);

}  // namespace emu
