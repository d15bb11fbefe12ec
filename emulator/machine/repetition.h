#pragma once

#include <optional>
#include <span>

#include "emulator/machine/warp.h"

namespace emu {

/// Proves a loop endless long before the limit on steps would guess it. The emulator is deterministic, so a launch
/// that comes back to a state that it has been in will go round for ever.
class RepetitionWatch {
 public:
  explicit RepetitionWatch(Grid& grid) : grid_(grid) { restart(); }

  /// A block has ended, so no earlier state can come back.
  void restart();

  /// A kernel that waits for the clock is never in the same state twice.
  bool is_due() const { return grid_.steps >= next_look_ && !grid_.reads_the_clock; }

  /// Call it between turns, always at the same point of the round.
  bool has_repeated(std::span<const Block* const> running);

 private:
  Grid& grid_;
  uint64_t next_look_ = 0;
  uint64_t looks_ = 0;
  uint64_t blocks_hash_ = 0;
  std::optional<uint64_t> memory_hash_;
};

}  // namespace emu
