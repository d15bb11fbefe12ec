// What each PTX instruction becomes on a GPU. PTX is not the machine's own code: ptxas drops its moves, joins some of
// its instructions into one, and expands others, such as a division, into many.
#pragma once

#include <vector>

#include "emulator/estimate/demand.h"
#include "emulator/machine/program.h"

namespace emu {

struct Cost {
  Demand demand{};  ///< Its kPath is the time for which the warp cannot issue anything else.
  double latency = 0;
  double flops = 0;  ///< For each thread.
  Cause cause = Cause::kNeeded;
  bool is_read_only = false;  ///< A load that the compiler may move before a store.
  bool jumps = false;         ///< Whether the warp goes on only when all before it has started.
  bool may_widen = false;     ///< A load of shared memory that has three others for the rest of its 16 bytes.
};

/// For each instruction. What an access costs beyond its issue depends on its addresses, and is left out.
std::vector<Cost> costs_of(const Code& code, const GpuFigures& gpu);

}  // namespace emu
