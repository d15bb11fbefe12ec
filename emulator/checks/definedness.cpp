// Carries undefined bits between memory and registers, and through calls and shuffles.
#include <cstring>
#include <deque>
#include <map>
#include <set>
#include <tuple>

#include "emulator/checks/checks.h"
#include "emulator/checks/taint.h"
#include "emulator/checks/undefined_findings.h"
#include "emulator/checks/variables.h"
#include "emulator/common/findings.h"
#include "emulator/memory/pages.h"

namespace emu {
namespace {

uint64_t ones(unsigned bytes) { return bytes >= 8 ? ~uint64_t{0} : (uint64_t{1} << 8 * bytes) - 1; }

/// Calls `visit` with a value of the widest unsigned type that divides the access.
template <class Visit>
auto by_width(const Access& access, const Visit& visit) {
  switch (access.bytes) {
    case 1: return visit(uint8_t{});
    case 2: return visit(uint16_t{});
    case 4: return visit(uint32_t{});
    default: return visit(uint64_t{});
  }
}

Mask lanes_reading_undefined(const Access& access) {
  const uint8_t* defined = access.region->defined.get();
  if (defined == nullptr) return 0;
  return by_width(access, [&]<class T>(T bits) {
    Mask lanes = 0;
    for (unsigned part = 0; part < access.bytes; part += sizeof bits) {
      const auto undefined_bits = [&](unsigned lane) {
        std::memcpy(&bits, defined + access.offsets[lane] + part, sizeof bits);
        return static_cast<T>(~bits);
      };
      T any = 0;
      for (unsigned lane = 0; lane < kWarpSize; ++lane) any |= undefined_bits(lane);
      if (any != 0)
        for_each_lane(access.mask, [&](unsigned lane) { lanes |= undefined_bits(lane) != 0 ? 1U << lane : 0; });
    }
    return lanes;
  });
}

Origin origin_at(const Warp& warp, const Instruction& instruction, unsigned lane, Origin::Kind kind) {
  return {.kind = kind,
          .thread = static_cast<uint16_t>(warp.thread(lane)),
          .line = warp.line(instruction),
          .block = warp.block->index};
}

/// Setting a bit-field loads its word, masks it and stores it back. The bits beside the field only pass through, in a
/// local struct that is copied out later as in the place that is being stored to.
bool is_a_result(const Taint& taint, const Access& store, unsigned lane) {
  const Region* source = taint.origin.region;
  if (is_spoilt(taint.origin)) return true;
  if (taint.past != Taint::kMasked || source == nullptr) return taint.past != Taint::kCopied;
  return source->kind != RegionKind::kLocal && (source != store.region || taint.origin.offset != store.offsets[lane]);
}

/// To the user, sinf(x) is arithmetic: that it branches on x and looks it up in tables is not their doing. The maths
/// library is the code that comes without any source lines.
bool is_in_maths_library(const Warp& warp, const Instruction& instruction) {
  return instruction.position == 0 && warp.frame->caller != nullptr && instruction.flow != Flow::kUpdates;
}

/// A byte of shared or local memory. A warp's stacks move when they grow, so an address would not do.
using Spot = std::tuple<const Region*, size_t, size_t>;

Spot spot_of(const Region& region, size_t offset) {
  const size_t stride = region.kind == RegionKind::kLocal ? region.size / kWarpSize : region.size;
  return {&region, offset / stride, offset % stride};
}

class DefinednessChecker : public Observer {
 public:
  void block_starts(Block& block) override {
    for (const auto& region : block.shared) {
      if (region) poison(*region, 0, region->size);
    }
  }

  void block_ends(const Block& /*block*/) override { copies_.flush(); }

  void function_entered(Warp& warp, Mask mask) override {
    Frame& frame = *warp.frame;
    if (frame.index >= frames_.size()) frames_.resize(frame.index + 1);
    FrameTaints& taints = frames_[frame.index];
    taints.reset(frame);
    if (frame.code->local_bytes != 0) {
      if (frame.caller == nullptr) {
        poison(warp.local, 0, warp.local.size);
      } else {
        for_each_lane(mask, [&](unsigned lane) {
          poison(warp.local, size_t{lane} * warp.local_stride + frame.local_base, frame.code->local_bytes);
        });
      }
    }
    if (frame.caller != nullptr && frame.caller->tracers != 0) {
      pass_on(frames_[frame.caller->index], frame.call->in, taints, frame.code->parameters, mask);
    }
    if (!frame.code->is_as_written) return;
    for (const Operand unset : frame.code->maybe_unset) {
      for_each_lane(mask, [&](unsigned lane) {
        taints.set(unset, lane,
                   {~uint64_t{0},
                    Taint::kCopied,
                    {.thread = static_cast<uint16_t>(warp.thread(lane)), .block = warp.block->index}});
      });
    }
  }

  void function_returns(Warp& warp, Mask mask) override {
    const Frame& frame = *warp.frame;
    FrameTaints& callers = frames_[frame.caller->index];
    pass_on(frames_[frame.index], frame.code->results, callers, frame.call->out, mask);
    for (const auto& spoilt : frames_[frame.index].spoilt_results()) {
      if (!has_lane(mask, spoilt.first)) continue;
      for (const Operand result : frame.call->out)
        callers.set(result, spoilt.first, {~uint64_t{0}, Taint::kComputed, spoilt.second});
    }
  }

  void step(Warp& warp, const Instruction& instruction, Mask active, Mask mask) override {
    FrameTaints& taints = frames_[warp.frame->index];
    if (instruction.guarded) require_defined(warp, instruction, instruction.guard, active, "decides a branch");
    const bool addresses =
        instruction.flow == Flow::kLoads || instruction.flow == Flow::kStores || instruction.flow == Flow::kUpdates;
    if (addresses) require_defined(warp, instruction, instruction.in[0], mask, "decides an address");
    if (instruction.flow == Flow::kShuffles) {
      for_each_lane(mask, [&](unsigned lane) { brought_[lane] = taints.get(instruction.in[0], lane); });
      brought_lanes_ = taints.lanes(instruction.in[0]) & mask;
    }
    if (!addresses && instruction.flow != Flow::kShuffles && instruction.control != Control::kCall) {
      propagate(warp, instruction, mask, taints);
    } else if (instruction.flow != Flow::kUpdates) {
      for (const Operand out : instruction.out) taints.clear(out, mask);
    }
  }

  void shuffle(Warp& warp, const Instruction& instruction, Mask mask, Mask present,
               const Lanes<uint8_t>& sources) override {
    FrameTaints& taints = frames_[warp.frame->index];
    // Where the lanes arrived by different paths, other warps may have run in between.
    const Mask brought = present == mask && warp.frame->tracers != 0 ? brought_lanes_ : 0;
    for_each_lane(mask, [&](unsigned lane) {
      if (has_lane(brought, sources[lane])) taints.set(instruction.out[0], lane, brought_[sources[lane]]);
      if (has_lane(present, sources[lane]) || warp.in_library(instruction)) return;
      Taint taint{~uint64_t{0}, Taint::kCopied, origin_at(warp, instruction, lane, Origin::kShuffle)};
      taint.origin.offset = sources[lane];
      taints.set(instruction.out[0], lane, taint);
    });
  }

  void access(const Access& access) override {
    Region& region = *access.region;
    if (region.is_host_visible() && region.defined && shared_with_host_.insert(&region).second)
      note_host_writes(region);
    if (access.instruction.flow == Flow::kUpdates) {
      update(access);
    } else if (access.writes()) {
      store(access);
    } else {
      load(access);
    }
  }

 private:
  static void pass_on(const FrameTaints& from, const std::vector<Operand>& sources, FrameTaints& to,
                      const std::vector<Operand>& targets, Mask mask) {
    for (size_t i = 0; i < std::min(sources.size(), targets.size()); ++i) {
      for_each_lane(from.lanes(sources[i]) & mask,
                    [&](unsigned lane) { to.set(targets[i], lane, from.get(sources[i], lane)); });
    }
  }

  void poison(Region& region, size_t offset, size_t bytes) {
    std::memset(region.defined.get() + offset, 0, bytes);
    if (parked_.empty() || bytes == 0) return;
    parked_.erase(parked_.lower_bound(spot_of(region, offset)), parked_.lower_bound(spot_of(region, offset + bytes)));
  }

  void require_defined(const Warp& warp, const Instruction& instruction, Operand operand, Mask mask,
                       const char* consequence) {
    FrameTaints& taints = frames_[warp.frame->index];
    const Mask lanes = taints.lanes(operand) & mask;
    if (lanes == 0) return;
    if (is_in_maths_library(warp, instruction)) {
      for_each_lane(lanes, [&](unsigned lane) { taints.spoil_results(lane, taints.get(operand, lane)); });
    } else {
      report_undefined(warp, instruction, taints.get(operand, first_lane(lanes)), consequence, lanes);
    }
    taints.clear(operand, lanes);
  }

  /// Libraries compute on the unused part of a tile, and drop the results in ways that cannot be followed.
  static Mask suspect_lanes(const Access& access) {
    return !access.region->is_global() && access.warp.in_library(access.instruction) ? 0
                                                                                     : lanes_reading_undefined(access);
  }

  Taint taint_in_memory(const Access& access, unsigned lane, unsigned offset, unsigned bytes) const {
    const uint8_t* defined = access.region->defined.get() + access.offsets[lane] + offset;
    uint64_t bits = 0;
    std::memcpy(&bits, defined, bytes);
    Taint taint{~bits & ones(bytes), Taint::kCopied, origin_at(access.warp, access.instruction, lane, Origin::kMemory)};
    taint.origin.region = access.region;
    taint.origin.offset = access.offsets[lane];
    taint.origin.bytes = static_cast<uint8_t>(access.bytes);
    if (taint.bits == 0) return taint;
    if (access.region->kind == RegionKind::kLocal) {
      const auto [variable, within] = local_variable_at(access.warp, access.offsets[lane] % access.warp.local_stride);
      if (variable != nullptr) std::tie(taint.origin.variable, taint.origin.offset) = std::pair(variable, within);
    }
    const auto earlier =
        parked_.find(spot_of(*access.region, access.offsets[lane] + offset + std::countr_zero(taint.bits) / 8));
    return earlier == parked_.end() ? taint : Taint{taint.bits, earlier->second.past, earlier->second.origin};
  }

  void load(const Access& access) {
    const Instruction& instruction = access.instruction;
    FrameTaints& taints = frames_[access.warp.frame->index];
    const bool samples = instruction.flow == Flow::kSamples;
    const unsigned bytes = samples ? std::min(access.bytes, 8U) : instruction.memory.type.bytes();
    for_each_lane(suspect_lanes(access), [&](unsigned lane) {
      for (unsigned i = 0; i < instruction.out.size(); ++i) {
        Taint taint = taint_in_memory(access, lane, samples ? 0 : i * bytes, bytes);
        if (samples) taint.bits = ~uint64_t{0};
        // The trail ends in a library's tiles.
        if (is_spoilt(taint.origin) && access.warp.in_library(instruction)) confirm_suspicions();
        taints.set(instruction.out[i], lane, taint);
      }
    });
  }

  /// Leaves undefined bits in memory. Those in shared or local memory keep their origin.
  void park(const Access& access, unsigned lane, unsigned offset, unsigned bytes, const Taint& taint) {
    if (!follow_definedness(*access.region)) return;
    uint8_t* defined = access.region->defined.get() + access.offsets[lane] + offset;
    const uint64_t bits = ~taint.bits;
    std::memcpy(defined, &bits, bytes);
    for (unsigned i = 0; i < bytes && !access.region->is_global(); ++i)
      parked_[spot_of(*access.region, access.offsets[lane] + offset + i)] = taint;
  }

  void spoil(const Access& access, unsigned lane, unsigned offset, unsigned bytes, const Taint& taint) {
    park(access, lane, offset, bytes, taint);
    mark_spoilt(*access.region, access.offsets[lane] + offset, bytes);
  }

  void store(const Access& access) {
    const Instruction& instruction = access.instruction;
    const FrameTaints& taints = frames_[access.warp.frame->index];
    const bool is_global = access.region->is_global();
    const unsigned bytes = instruction.memory.type.bytes();
    mark_lanes_defined(access);
    Mask defined = 0;
    Mask copied = 0;
    Taint first_copied;
    for (unsigned i = 0; i < instruction.memory.components; ++i) {
      const Mask tainted = taints.lanes(instruction.in[i + 1]) & access.mask;
      defined |= access.mask & ~tainted;
      for_each_lane(tainted, [&](unsigned lane) {
        Taint taint = taints.get(instruction.in[i + 1], lane);
        taint.bits &= ones(bytes);
        if (taint.bits != ones(bytes)) defined |= 1U << lane;
        if (taint.bits == 0) return;
        if (is_global && is_a_result(taint, access, lane)) {
          if (report_undefined_result(access, taint, lane)) spoil(access, lane, i * bytes, bytes, taint);
          return;
        }
        if (copied == 0) first_copied = taint;
        copied |= 1U << lane;
        park(access, lane, i * bytes, bytes, taint);
      });
    }
    if (is_global && !access.warp.in_library(instruction)) copies_.stored(access, defined, copied, first_copied);
  }

  void update(const Access& access) {
    const Instruction& instruction = access.instruction;
    FrameTaints& taints = frames_[access.warp.frame->index];
    const Mask old_undefined = suspect_lanes(access);
    const Mask operand_undefined = taints.lanes(instruction.in.back()) & access.mask;
    for_each_lane(old_undefined | operand_undefined, [&](unsigned lane) {
      const Taint old = has_lane(old_undefined, lane) ? taint_in_memory(access, lane, 0, access.bytes) : Taint{};
      Taint result = old.bits != 0 && !instruction.memory.overwrites ? old : taints.get(instruction.in.back(), lane);
      result.past = Taint::kComputed;
      if (result.bits != 0) result.bits = ones(access.bytes);
      if (result.bits == 0 || !access.region->is_global()) {
        park(access, lane, 0, access.bytes, result);
      } else if (report_undefined_result(access, result, lane)) {
        spoil(access, lane, 0, access.bytes, result);
      } else {
        park(access, lane, 0, access.bytes, {});
      }
      taints.set(instruction.out[0], lane, old);
    });
    if (access.region->is_host_visible()) mark_lanes_defined(access);
    taints.clear(instruction.out[0], access.mask & ~old_undefined);
  }

  std::deque<FrameTaints> frames_;  ///< By Frame::index.
  std::map<Spot, Taint> parked_;
  std::set<const Region*> shared_with_host_;
  CopyWatch copies_;
  Lanes<Taint> brought_;
  Mask brought_lanes_ = 0;
};

}  // namespace

void mark_lanes_defined(const Access& access) {
  uint8_t* defined = access.region->defined.get();
  if (defined == nullptr) return;
  by_width(access, [&]<class T>(T bits) {
    for (unsigned part = 0; part < access.bytes; part += sizeof bits) {
      for_each_lane(access.mask,
                    [&](unsigned lane) { std::memset(defined + access.offsets[lane] + part, 0xff, sizeof bits); });
    }
  });
}

std::unique_ptr<Observer> make_definedness_checker() { return std::make_unique<DefinednessChecker>(); }

}  // namespace emu
