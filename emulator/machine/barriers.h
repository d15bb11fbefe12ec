#pragma once

#include <array>

#include "emulator/machine/warp.h"

namespace emu {

/// The sixteen barriers of one block. A barrier instruction's inputs are its number, its count of threads (0 for
/// the whole block) and, where it counts or votes, a predicate.
class Barriers {
 public:
  /// Lets go of the threads at every barrier that is complete. Returns whether any were let go.
  bool open(Block& block);

 private:
  static constexpr unsigned kCount = 16;

  struct Tally {
    unsigned threads = 0;
    unsigned votes = 0;
    unsigned warps = 0;     ///< Those whose every live lane is there.
    unsigned expected = 0;  ///< In threads, of which a warp always brings 32.
  };

  bool pass_arrivals(Warp& warp);
  static void let_go(Block& block, unsigned number, const Tally& tally);

  std::array<Tally, kCount> arrived_and_gone_{};
};

}  // namespace emu
