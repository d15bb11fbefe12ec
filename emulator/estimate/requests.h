// What one access of a warp costs in the memories of its own multiprocessor. Global memory is in caches.h.
#pragma once

#include "emulator/estimate/demand.h"
#include "emulator/machine/observer.h"

namespace emu {

struct Request {
  const Access& access;
  double cycle = 0;
  /// The warp's global accesses so far. Warps run one after another here, and side by side on a GPU, where those with
  /// equal counts are at about the same place.
  double count = 0;
  bool varies = false;       ///< Whether the lanes' addresses may differ, as far as a compiler can tell.
  bool is_indirect = false;  ///< Whether they were computed from loaded values.
};

struct Served {
  Demand demand{};
  double ready = 0;  ///< The cycle at which a load's values arrive.
  Cause cause = Cause::kNeeded;
  double wasted = 0;  ///< The share of the demand that is down to that cause.
};

/// How many passes through the 32 banks serve the access, if each lane takes `bytes`. With `merges`, lanes that want
/// the same word share a pass.
unsigned bank_passes(const Access& access, unsigned bytes, bool merges = true);

/// `may_widen` is as in Cost.
Served serve_shared(const Request& request, bool may_widen, const GpuFigures& gpu);
Served serve_constant(const Request& request, const GpuFigures& gpu);
Served serve_local(const Request& request, const GpuFigures& gpu);

}  // namespace emu
