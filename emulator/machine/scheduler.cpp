#include "emulator/machine/scheduler.h"

#include <algorithm>
#include <cstring>

#include "emulator/common/model.h"
#include "emulator/common/settings.h"
#include "emulator/machine/observer.h"

namespace emu {
namespace {

/// A GPU leaves the last block's values in shared memory. Zeros would let a missing initialisation pass.
constexpr uint8_t kSharedGarbage = 0xa5;

using Seat = Scheduler::Seat;

void set_vector(Slot* slots, const Extent& value) {
  for (size_t axis = 0; axis < value.size(); ++axis) slots[axis].lanes.fill(value[axis]);
}

void set_up_shared_memory(Seat& seat, const Grid& grid) {
  const std::vector<SharedVariable>& variables = grid.program.shared_variables();
  seat.block.shared.resize(variables.size());
  for (uint32_t slot = 0; slot < variables.size(); ++slot) {
    if (!grid.kernel.uses_shared_slot[slot]) continue;
    Region& region = *(seat.block.shared[slot] = std::make_unique<Region>());
    region.kind = RegionKind::kShared;
    region.address = window::kShared + window::shared_address(slot);
    region.size = slot == kDynamicSharedSlot ? grid.dynamic_shared_bytes : variables[slot].bytes;
    region.element_bytes = variables[slot].element_bytes;
    region.type = slot == kDynamicSharedSlot ? grid.kernel.dynamic_shared_type : variables[slot].type;
    region.storage = ZeroedBytes(region.size);
    region.data = region.storage.get();
    region.name = slot == kDynamicSharedSlot ? grid.kernel.dynamic_shared_name : variables[slot].name;
    mark_all_undefined(region);
    seat.shared.push_back(&region);
  }
}

void set_up_seat(Seat& seat, Grid& grid, unsigned number) {
  Block& block = seat.block;
  block.grid = &grid;
  block.seat = number;
  set_vector(&block.specials[special::kBlockSize], grid.block_size);
  set_vector(&block.specials[special::kGridSize], grid.size);
  block.specials[special::kDynamicShared].lanes.fill(static_cast<uint32_t>(grid.dynamic_shared_bytes));
  set_up_shared_memory(seat, grid);

  block.warps = std::vector<Warp>((grid.threads_per_block() + kWarpSize - 1) / kWarpSize);
  for (unsigned index = 0; index < block.warps.size(); ++index) {
    Warp& warp = block.warps[index];
    warp.block = &block;
    warp.index = index;
    warp.local = {.kind = RegionKind::kLocal, .address = window::kLocal};
    warp.banks[static_cast<size_t>(Bank::kThread)] = warp.specials.data();
    warp.banks[static_cast<size_t>(Bank::kBlock)] = block.specials.data();
    warp.specials[special::kWarp].lanes.fill(index);
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      const Extent position = position_in(grid.block_size, warp.thread(lane));
      for (size_t axis = 0; axis < 3; ++axis) warp.specials[special::kThreadIndex + axis].lanes[lane] = position[axis];
      warp.specials[special::kLane].lanes[lane] = lane;
    }
  }
}

void start_block(Seat& seat, uint64_t index, Interpreter& interpreter) {
  Block& block = seat.block;
  block.index = index;
  seat.barriers = {};
  set_vector(&block.specials[special::kBlockIndex], position_in(block.grid->size, index));
  block.specials[special::kMultiprocessor].lanes.fill(index % settings().multiprocessors);
  for (Region* region : seat.shared) std::memset(region->data, kSharedGarbage, region->size);
  notify(block, &Observer::block_starts, block);
  for (Warp& warp : block.warps) {
    const unsigned threads = block.grid->threads_per_block() - warp.thread(0);
    interpreter.start(warp, threads >= kWarpSize ? kAllLanes : (1U << threads) - 1);
  }
}

[[noreturn]] void report_deadlock(Block& block) {
  // Lanes that miss a shuffle are the likelier cause; those at the barrier just wait for them.
  auto warp = std::ranges::find_if(block.warps, [](const Warp& w) { return !w.at_collective.empty(); });
  if (warp == block.warps.end()) warp = std::ranges::find_if(block.warps, [](const Warp& w) { return w.live != 0; });
  const Path& path = (warp->at_collective.empty() ? warp->at_barrier : warp->at_collective).front();
  warp->switch_to(*path.frame);
  abort_launch({Fault::kDeadlock, *warp, *path.at, path.mask});
}

using Outcome = Interpreter::Outcome;

/// Runs until the block has ended, which is kStopped, or yields, or can only spin.
template <class Callback>
Outcome run_block(Seat& seat, Interpreter& interpreter, const Callback& before_each_round) {
  for (;;) {
    before_each_round();
    bool busy = false;
    bool live = false;
    Outcome pause = Outcome::kStopped;
    for (size_t turn = 0; turn < seat.block.warps.size(); ++turn) {
      Warp& warp = seat.block.warps[BlockOrder::warp_at(seat.block, turn)];
      const Outcome outcome = interpreter.run(warp);
      busy |= outcome == Outcome::kBusy;
      pause = std::max(pause, outcome);
      live |= warp.live != 0;
    }
    if (!live) return Outcome::kStopped;
    if (seat.barriers.open(seat.block) || busy) continue;
    if (pause != Outcome::kStopped) return pause;
    report_deadlock(seat.block);
  }
}

}  // namespace

unsigned blocks_per_multiprocessor(unsigned threads, size_t shared_bytes) {
  return model().resident_blocks(threads, shared_bytes);
}

void Scheduler::start(uint64_t index) {
  if (vacant_.empty()) set_up_seat(vacant_.emplace_back(), grid_, static_cast<unsigned>(running_.size()));
  // The launch's steps may have grown elsewhere since this scheduler last ran.
  if (running_.empty()) note_progress();
  running_.splice(running_.end(), vacant_, vacant_.begin());
  start_block(running_.back(), index, interpreter_);
}

void Scheduler::note_progress() {
  interpreter_.note_progress();
  watch_.restart();
}

bool Scheduler::run_round() {
  bool is_any_waiting = false;
  for (auto seat = running_.begin(); seat != running_.end();) {
    const auto current = seat++;
    // Blocks that keep in step meet at each access. With an odd seed they drift apart, and overtake each other.
    if (settings().order_seed % 2 == 1 && running_.size() > 1 && lots_() % 2 == 0) {
      is_any_waiting |= current->is_spinning;
      continue;
    }
    const Outcome outcome = run_block(*current, interpreter_, [&] {
      if (!watch_.is_due() || current != running_.begin()) return;
      std::vector<const Block*> blocks;
      for (const Seat& each : running_) blocks.push_back(&each.block);
      if (watch_.has_repeated(blocks)) interpreter_.note_repetition();
    });
    is_any_waiting |= current->is_spinning = outcome == Outcome::kSpinning;
    if (outcome != Outcome::kStopped) continue;
    notify(current->block, &Observer::block_ends, current->block);
    vacant_.splice(vacant_.begin(), running_, current);
    note_progress();
  }
  return is_any_waiting;
}

void Scheduler::run(BlockOrder& order, const std::function<bool()>& wants_more) {
  const size_t capacity = size_t{settings().multiprocessors} *
                          blocks_per_multiprocessor(grid_.threads_per_block(),
                                                    grid_.kernel.static_shared_bytes + grid_.dynamic_shared_bytes);
  for (bool is_any_waiting = false;; is_any_waiting = run_round()) {
    has_had_waiting_blocks_ |= is_any_waiting;
    if (order.started() < grid_.blocks() && running_.size() < capacity) {
      if (is_any_waiting) {
        // The blocks of a cooperative launch wait for all the others, so there is no point in starting them one by one.
        do {
          start(order.lowest());
        } while (grid_.is_cooperative() && order.started() < grid_.blocks() && running_.size() < capacity);
      } else if (running_.size() < 2 && wants_more()) {
        start(order.next());  // A block that yields needs one other to yield to.
      }
    }
    if (running_.empty()) return;
  }
}

void Scheduler::run_alone(uint64_t index) {
  start(index);
  while (!running_.empty()) run_round();
}

}  // namespace emu
