#include "emulator/machine/repetition.h"

#include <string_view>
#include <utility>

namespace emu {
namespace {

constexpr uint64_t kStepsBetweenLooks = 1 << 16;
constexpr uint64_t kStepsBeforeFirstLook = 1 << 20;

class Hash {
 public:
  void add(uint64_t value) { value_ = (std::rotl(value_, 29) ^ value) * 0x9e3779b97f4a7c15; }
  void add(const void* bytes, size_t count) {
    add(std::hash<std::string_view>{}({static_cast<const char*>(bytes), count}));
  }

  void add(const Path& path) {
    add(path.mask);
    add(reinterpret_cast<uintptr_t>(path.at));
    for (const Frame* frame = path.frame; frame != nullptr && path.mask != 0; frame = frame->caller) {
      add(reinterpret_cast<uintptr_t>(frame->call));
      add(frame->registers.data(), frame->code->frame_slots * sizeof(Slot));
    }
  }

  void add(const Block& block) {
    for (const Warp& warp : block.warps) {
      for (const auto* paths : {&warp.ready, &warp.at_barrier, &warp.at_collective}) {
        for (const Path& path : *paths) add(path);
      }
      for (const Join& join : warp.joins) add(join.arrived.mask);
      add(warp.polls);
    }
  }

  uint64_t value() const { return value_; }

 private:
  uint64_t value_ = 0;
};

uint64_t hash_of_memory(AddressSpace& memory, std::span<const Block* const> running) {
  Hash hash;
  for (const auto& [address, region] : memory.regions()) {
    if (!region.freed) hash.add(region.data, region.size);
  }
  for (const Block* block : running) {
    for (const auto& region : block->shared) {
      if (region) hash.add(region->data, region->size);
    }
    for (const Warp& warp : block->warps) hash.add(warp.local.data, warp.local.size);
  }
  return hash.value();
}

}  // namespace

void RepetitionWatch::restart() {
  next_look_ = grid_.steps + kStepsBeforeFirstLook;
  looks_ = 0;
}

/// Brent's method: each state is compared with one that is saved whenever the count of looks doubles. Memory is large,
/// so it is compared only once the registers have repeated, and at most twice for each saved state.
bool RepetitionWatch::has_repeated(std::span<const Block* const> running) {
  next_look_ = grid_.steps + kStepsBetweenLooks;
  Hash blocks;
  for (const Block* block : running) blocks.add(*block);
  if (std::has_single_bit(++looks_)) {
    blocks_hash_ = blocks.value();
    memory_hash_.reset();
    return false;
  }
  if (blocks.value() != blocks_hash_) return false;
  const std::optional<uint64_t> earlier = std::exchange(memory_hash_, hash_of_memory(grid_.memory, running));
  if (earlier) blocks_hash_ = 0;
  return earlier == memory_hash_;
}

}  // namespace emu
