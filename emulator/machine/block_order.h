#pragma once

#include <vector>

#include "emulator/machine/warp.h"

namespace emu {

/// Hands out each block of a launch once, in the order that the settings ask for.
class BlockOrder {
 public:
  explicit BlockOrder(const Grid& grid);

  uint64_t started() const { return started_; }

  /// Both need a block that has not started yet.
  uint64_t next();
  /// A GPU starts blocks in ascending order, so a block may wait for those before it. They come from here.
  uint64_t lowest();

  /// In ascending order, leaves out the blocks before this one.
  void skip_to(uint64_t index) { position_ = index; }
  bool has_started(uint64_t index) const { return has_started_[index]; }

  /// The warp of `block` that has turn `turn` in each round.
  static size_t warp_at(const Block& block, size_t turn);

 private:
  /// May be a block that has started, or beyond the last.
  uint64_t candidate(uint64_t position) const;
  uint64_t take(uint64_t index);

  const Grid& grid_;
  std::vector<bool> has_started_;
  uint64_t started_ = 0;
  uint64_t position_ = 0;
  uint64_t lowest_ = 0;
};

}  // namespace emu
