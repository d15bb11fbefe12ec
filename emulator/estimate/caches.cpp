#include "emulator/estimate/caches.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace emu {
namespace {

constexpr unsigned kSectorBytes = 32;
constexpr unsigned kLineBytes = 128;
/// L2 is made of slices, and each has pieces of memory of this size.
constexpr unsigned kSliceBytes = 512;
/// A warp whose lanes are on this many lines has no neighbours to speak of.
constexpr unsigned kScatteredLines = 8;

/// The lines that a request touches.
struct Footprint {
  explicit Footprint(const Access& access) {
    for_each_lane(access.mask, [&](unsigned lane) {
      const uint64_t address = access.region->address + access.offsets[lane];
      unsigned at = count;
      while (at != 0 && lines[at - 1] != address / kLineBytes) --at;
      if (at == 0) {
        lines[count] = address / kLineBytes;
        masks[count] = 0;
        at = ++count;
      }
      masks[at - 1] |= 1U << address % kLineBytes / kSectorBytes;
    });
    for (unsigned i = 0; i < count; ++i) sectors += std::popcount(masks[i]);
  }

  unsigned count = 0;
  unsigned sectors = 0;
  Lanes<uint64_t> lines;
  Lanes<uint8_t> masks;  ///< With a bit for each sector.
};

/// Each half of L2 keeps its own copy of what its multiprocessors read.
double held_bytes(const GpuFigures& gpu) { return gpu.l2_bytes / 2; }

/// The memory is read two sectors at a time.
uint8_t with_partners(uint8_t sectors) { return sectors | (sectors & 0b0101) << 1 | (sectors & 0b1010) >> 1; }

/// Returns how many of `sectors` are new.
double note(uint8_t& known, uint8_t sectors) {
  return std::popcount(static_cast<uint8_t>(sectors & ~std::exchange(known, known | sectors)));
}

}  // namespace

void Caches::start_block(double weight, bool is_elsewhere) {
  weight_ = weight;
  ++blocks_;
  if (is_elsewhere) ++multiprocessor_;
}

Caches::Buffer& Caches::buffer_of(const Access& access) {
  Buffer& buffer = buffers_[access.region->address];
  buffer.size = access.region->size;
  buffer.is_on_host = access.region->kind == RegionKind::kPinned || access.region->kind == RegionKind::kRegistered;
  for_each_lane(access.mask, [&](unsigned lane) {
    buffer.lowest = std::min(buffer.lowest, access.offsets[lane]);
    buffer.highest = std::max(buffer.highest, access.offsets[lane] + access.bytes);
  });
  return buffer;
}

/// A line stays in L1 until the warps have brought in as many others as L1 holds.
double Caches::l1_lifetime() const { return l1_lines_ * accesses_ / (warps_ * (l1_fills_ + 1)); }

/// Likewise in L2, where the warps of all multiprocessors push lines out.
double Caches::chance_of_leaving_l2(const Line& line, const Request& request) const {
  const double lines_since =
      std::abs(request.count - line.last_use) * (l1_fills_ + stored_lines_) / accesses_ * warps_ * multiprocessors_;
  const double held = held_bytes(gpu_) / kLineBytes;
  return line.block == blocks_ && lines_since > held ? 1 - held / lines_since : 0;
}

Served Caches::load_or_store(const Request& request) {
  const Access& access = request.access;
  const Footprint touched(access);
  const MemoryForm& form = access.instruction.memory;
  const bool is_texture = access.instruction.flow == Flow::kSamples;
  const bool loads = access.reads();
  ++accesses_;
  const double lifetime = form.is_volatile || form.is_atomic ? 0 : l1_lifetime();
  Served served{.ready = request.cycle + (is_texture ? gpu_.latency.texture : gpu_.latency.l1),
                .cause = Cause::kUncoalesced};
  const double extra = served.ready - gpu_.latency.l1;
  double requests = 0;
  double l2_sectors = 0;
  double evicted = 0;
  double new_sectors = 0;
  for (unsigned i = 0; i < touched.count; ++i) {
    Line& line = lines_[touched.lines[i]];
    if (line.multiprocessor != multiprocessor_ || std::abs(request.count - line.last_use) >= lifetime) line.in_l1 = 0;
    if (!loads || line.in_l1 == 0) evicted += chance_of_leaving_l2(line, request);
    line.multiprocessor = multiprocessor_;
    line.block = blocks_;
    line.last_use = request.count;
    if (!loads) {
      ++stored_lines_;
      new_sectors += note(line.written, touched.masks[i]);
      continue;
    }
    l1_fills_ += line.in_l1 == 0 ? 1 : 0;
    if (const double missed = note(line.in_l1, touched.masks[i]); missed != 0) {
      const double cold = note(line.read, with_partners(touched.masks[i]) & ~line.written);
      line.ready = extra + (cold != 0 ? gpu_.latency.memory : gpu_.latency.l2);
      ++requests;
      l2_sectors += missed;
      new_sectors += cold;
    }
    // Another warp may have asked for the line only just now.
    served.ready = std::max(served.ready, std::min(line.ready, extra + gpu_.latency.memory));
  }
  if (!loads) l2_sectors = touched.sectors;

  Buffer& buffer = buffer_of(access);
  (loads ? buffer.read : buffer.written) += weight_ * new_sectors;
  if (!request.is_indirect) buffer.evicted += weight_ * evicted;
  if (request.is_indirect && touched.count >= kScatteredLines) buffer.random += weight_ * new_sectors;
  const double bytes = access.bytes * std::popcount(access.mask);
  if (!loads) buffer.stored += weight_ * bytes / kSectorBytes;

  const GpuFigures::Rates& rate = gpu_.rate;
  Demand& demand = served.demand;
  if (!is_texture) {
    demand[part::kL1] = std::max(bank_passes(access, access.bytes) * gpu_.interval.shared,  //
                                 touched.count * gpu_.interval.l1_line);
  }
  const bool fills_sectors = bytes >= touched.sectors * kSectorBytes;
  const double small_pieces =
      loads ? gpu_.cycles(requests, rate.l2_loads)
            : gpu_.cycles(fills_sectors ? 0 : std::max(touched.count, touched.sectors / 2), rate.l2_stores);
  demand[part::kL2] = std::max(small_pieces, gpu_.cycles(l2_sectors * kSectorBytes, rate.l2_bytes));
  demand[part::kL2Port] = gpu_.cycles(l2_sectors * kSectorBytes, rate.l2_bytes_of_one);
  demand[part::kMemory] = gpu_.cycles((new_sectors + 2 * evicted) * kSectorBytes, rate.memory_bytes);

  // A run of neighbours may begin in the middle of a line, and so touch one line more than it fills.
  const double least_lines = std::ceil(bytes / kLineBytes);
  if (!is_texture && touched.count > least_lines + 1) served.wasted = 1 - least_lines / touched.count;
  return served;
}

Served Caches::atomic(const Request& request) {
  const Access& access = request.access;
  // The compiler makes one atomic of a whole warp's integer ones, if it sees that they have one address.
  const bool is_merged = !request.varies && !access.instruction.memory.type.is_float();
  const Footprint touched(access);
  const double slice_turn = gpu_.cycles(1, gpu_.rate.same_integer_atomics);
  const double float_turn = gpu_.cycles(1, gpu_.rate.same_float_atomics);
  const auto occupy = [&](HotSpot& spot, double cycles) {
    spot.cycles[blocks_ % 2] += weight_ * cycles;
    spot.unweighted += cycles;
  };
  Served served{.ready = request.cycle + gpu_.latency.l2, .cause = Cause::kGlobalAtomics, .wasted = 1};
  double new_sectors = 0;
  double all_turns = 0;
  for (unsigned i = 0; i < touched.count; ++i) {
    // A sector serves all of its words in one turn, but each word only once.
    std::array<std::array<uint8_t, kSectorBytes / 4>, kLineBytes / kSectorBytes> uses{};
    for_each_lane(is_merged ? 1U << first_lane(access.mask) : access.mask, [&](unsigned lane) {
      const uint64_t address = access.region->address + access.offsets[lane];
      if (address / kLineBytes == touched.lines[i])
        ++uses[address % kLineBytes / kSectorBytes][address % kSectorBytes / 4];
    });
    for_each_lane(touched.masks[i], [&](unsigned sector) {
      const double turns = std::ranges::max(uses[sector]);
      const uint64_t address = touched.lines[i] * kLineBytes + uint64_t{sector} * kSectorBytes;
      occupy(hot_spots_[{kSliceBytes, address / kSliceBytes}], turns * slice_turn);
      // A float sum also waits for the last one in its sector.
      if (access.instruction.memory.type.is_float())
        occupy(hot_spots_[{kSectorBytes, address / kSectorBytes}], turns * float_turn);
      all_turns += turns;
    });
    Line& line = lines_[touched.lines[i]];
    note(line.written, touched.masks[i]);
    new_sectors += note(line.read, with_partners(touched.masks[i]));
  }
  Buffer& buffer = buffer_of(access);
  buffer.read += weight_ * new_sectors;
  buffer.written += weight_ * new_sectors;
  if (touched.count >= kScatteredLines) buffer.random += 2 * weight_ * new_sectors;
  served.demand[part::kL1] = touched.count * gpu_.interval.l1_line;
  served.demand[part::kL2] = gpu_.cycles(all_turns, gpu_.rate.l2_atomics);
  served.demand[part::kAtomics] = all_turns * slice_turn;
  return served;
}

MemoryTotals Caches::totals(double scale, bool saw_both_ends) const {
  const double held = held_bytes(gpu_) / kSectorBytes;
  double read = 0;
  double written = 0;
  double random = 0;
  double over_the_bus = 0;
  double all = 0;
  double touched = 0;
  for (const auto& [address, buffer] : buffers_) {
    const double span = std::ceil(1.0 * (saw_both_ends ? buffer.highest - buffer.lowest : buffer.size) / kSectorBytes);
    // Blocks that share a sector mostly run at about the same time, so it crosses to the memory only once. One that is
    // written only in part must be read first.
    const double out = std::min(scale * buffer.written, span);
    const double in = std::max(std::min(scale * buffer.read, span), scale * buffer.stored < 0.75 * out ? out : 0);
    all += span;
    touched += std::max(in, out);
    if (buffer.is_on_host) {
      over_the_bus += in + out;
      continue;
    }
    // But at random places, only the part that fits in L2 is still there.
    const double asked = scale * (buffer.read + buffer.written);
    const double at_random = span > held && asked > 0 ? scale * buffer.random / asked : 0;
    random += at_random * (in + out + std::max(asked - in - out, 0.0) * (1 - held / span));
    if (span > held) random += 2 * scale * buffer.evicted;
    read += (1 - at_random) * in;
    written += (1 - at_random) * out;
  }
  MemoryTotals totals{.bytes = (read + written + random + over_the_bus) * kSectorBytes,
                      .share_touched = touched / std::max(all, 1.0)};
  // What was written last is still in L2 when the launch ends.
  const double in_order = read + written - std::min(written, held / 2);
  totals.cycles = gpu_.cycles(in_order * kSectorBytes, gpu_.rate.memory_bytes) +
                  gpu_.cycles(random / 2, gpu_.rate.memory_sectors) +
                  gpu_.cycles(over_the_bus * kSectorBytes, gpu_.rate.pinned_bytes);
  // A place that only a few blocks use must not count for all the blocks that those stand for.
  for (const auto& [place, spot] : hot_spots_)
    totals.atomic_cycles = std::max({totals.atomic_cycles, spot.unweighted, 2 * scale * std::ranges::min(spot.cycles)});
  return totals;
}

}  // namespace emu
