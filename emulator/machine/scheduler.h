#pragma once

#include "emulator/machine/warp.h"

namespace emu {

/// Runs a launch to its end. Throws LaunchAborted or Unsupported.
///
/// Blocks start in ascending order and run one at a time, so a run is repeatable. Only while every running block
/// spins on memory does the next one start beside them, up to what the emulated device would hold.
void run_grid(Grid& grid);

/// How many blocks of this shape one multiprocessor holds. Registers, which PTX does not count, never limit it.
unsigned blocks_per_multiprocessor(unsigned threads, size_t shared_bytes);

}  // namespace emu
