// Follows the sampled blocks' global accesses through L1 and L2 to the memory.
#pragma once

#include <map>
#include <unordered_map>

#include "emulator/estimate/requests.h"

namespace emu {

/// The whole launch's, worked out from the sample.
struct MemoryTotals {
  double bytes = 0;
  double cycles = 0;
  double share_touched = 0;  ///< Of the bytes of the buffers that the launch uses.
  double atomic_cycles = 0;  ///< At the most contended place.
};

class Caches {
 public:
  /// `warps` are those on each of the `multiprocessors` that are in use.
  Caches(const GpuFigures& gpu, double l1_bytes, double warps, double multiprocessors)
      : gpu_(gpu), l1_lines_(l1_bytes / 128), warps_(warps), multiprocessors_(multiprocessors) {}

  /// `weight` is how many blocks the next one stands for. `is_elsewhere` gives it another multiprocessor's L1.
  void start_block(double weight, bool is_elsewhere);

  Served load_or_store(const Request& request);
  Served atomic(const Request& request);

  /// `scale` multiplies all weights. `saw_both_ends` says that the sample has the first and the last block.
  MemoryTotals totals(double scale, bool saw_both_ends) const;

 private:
  struct Line {
    double last_use = 0;  ///< As Request::count.
    double ready = 0;
    uint32_t multiprocessor = 0;
    uint32_t block = 0;  ///< The last that used it.
    uint8_t in_l1 = 0;   ///< These three have a bit for each sector.
    uint8_t read = 0;
    uint8_t written = 0;
  };

  /// The sectors of one buffer that the sample touched for the first time, each times its block's weight.
  struct Buffer {
    size_t size = 0;
    bool is_on_host = false;
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    double read = 0;
    double written = 0;
    double random = 0;   ///< Those of the two that a warp reached through an index, and far apart.
    double evicted = 0;  ///< Lines that a block came back to after they had left L2.
    double stored = 0;   ///< What the threads stored, in sectors' worth of bytes.
  };

  /// Atomics on one piece of memory take turns. Alternate blocks count in alternate halves of `cycles`.
  struct HotSpot {
    std::array<double, 2> cycles{};
    double unweighted = 0;
  };

  Buffer& buffer_of(const Access& access);
  double l1_lifetime() const;
  double chance_of_leaving_l2(const Line& line, const Request& request) const;

  const GpuFigures& gpu_;
  double l1_lines_;
  double warps_;
  double multiprocessors_;
  double weight_ = 1;
  uint32_t blocks_ = 0;
  uint32_t multiprocessor_ = 0;
  double accesses_ = 0;
  double l1_fills_ = 0;
  double stored_lines_ = 0;
  std::unordered_map<uint64_t, Line> lines_;
  std::map<std::pair<unsigned, uint64_t>, HotSpot> hot_spots_;  ///< By the size of the piece, and its number.
  std::map<uint64_t, Buffer> buffers_;
};

}  // namespace emu
