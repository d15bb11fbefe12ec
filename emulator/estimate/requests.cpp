#include "emulator/estimate/requests.h"

#include <algorithm>
#include <cmath>

namespace emu {
namespace {

constexpr unsigned kBytesPerPass = 128;

template <class Key>
double distinct(Mask mask, const Key& key_of) {
  Lanes<uint32_t> keys;
  uint32_t* end = keys.data();
  for_each_lane(mask, [&](unsigned lane) {
    if (std::find(keys.data(), end, key_of(lane)) == end) *end++ = key_of(lane);
  });
  return static_cast<double>(end - keys.data());
}

bool is_aligned_for_16_bytes(const Access& access) {
  bool is_aligned = true;
  for_each_lane(access.mask,
                [&](unsigned lane) { is_aligned &= (access.offsets[lane] - access.instruction.immediate) % 16 == 0; });
  return is_aligned;
}

}  // namespace

unsigned bank_passes(const Access& access, unsigned bytes, bool merges) {
  const unsigned width = std::max(bytes, 4U);
  const unsigned banks = kBytesPerPass / width;
  Lanes<uint8_t> counts{};
  std::array<Lanes<uint32_t>, kWarpSize> words;
  for_each_lane(access.mask, [&](unsigned lane) {
    const uint32_t word = access.offsets[lane] / width;
    Lanes<uint32_t>& known = words[word & (banks - 1)];
    uint8_t& count = counts[word & (banks - 1)];
    if (!merges || std::find(known.begin(), known.begin() + count, word) == known.begin() + count)
      known[count++] = word;
  });
  return std::ranges::max(counts);
}

Served serve_shared(const Request& request, bool may_widen, const GpuFigures& gpu) {
  const Access& access = request.access;
  Served served{.cause = Cause::kBankConflicts};
  double passes = 0;
  double& cycles = served.demand[part::kL1];
  if (access.instruction.flow == Flow::kUpdates) {
    served.cause = Cause::kSharedAtomics;
    // Lanes that count at one address are served together. In a loop of compare-and-swap, the losers try again.
    const bool is_loop = access.instruction.memory.type.is_float() || access.bytes > 4;
    const bool counts = access.instruction.in[1].bank == Bank::kConstants || !request.varies;
    passes = bank_passes(access, access.bytes, counts && !is_loop);
    cycles = is_loop ? std::pow(passes, 1.5) * gpu.interval.shared_float_atomic : passes * gpu.interval.shared_atomic;
  } else {
    const unsigned bytes = may_widen && is_aligned_for_16_bytes(access) ? 16 : access.bytes;
    const double share = 1.0 * access.bytes / bytes;
    passes = share * bank_passes(access, bytes);
    cycles = std::max(passes, access.bytes / 8.0) * gpu.interval.shared;  // A pass gives each lane at most 8 bytes.
    served.demand[part::kIssue] = (share - 1) / kSchedulers;
  }
  served.ready = request.cycle + gpu.latency.shared + cycles;
  served.wasted =
      std::max(1 - std::ceil(1.0 * access.bytes * std::popcount(access.mask) / kBytesPerPass) / passes, 0.0);
  return served;
}

Served serve_constant(const Request& request, const GpuFigures& gpu) {
  constexpr double kCachedBytes = 2048;
  const Access& access = request.access;
  if (!access.instruction.in[0].is_register()) return {};  // The value is an operand of the next instruction.
  const double addresses = distinct(access.mask, [&](unsigned lane) { return access.offsets[lane]; });
  const double misses = addresses > 1 ? std::max(1 - kCachedBytes / static_cast<double>(access.region->size), 0.0) : 0;
  Served served{.cause = Cause::kConstantAddresses, .wasted = 1 - 1 / addresses};
  if (request.varies)
    served.demand[part::kConstant] = addresses * std::lerp(gpu.interval.constant, gpu.interval.large_constant, misses);
  served.ready = request.cycle + gpu.latency.constant + kSchedulers * served.demand[part::kConstant];
  return served;
}

Served serve_local(const Request& request, const GpuFigures& gpu) {
  // The lanes' stacks are interleaved: one place in all of them is a line, and in eight of them a sector.
  const Access& access = request.access;
  const auto place = [&](unsigned lane) { return access.offsets[lane] % access.warp.local_stride; };
  const double words = std::max(access.bytes / 4, 1U);
  Served served{.ready = request.cycle + gpu.latency.l1, .cause = Cause::kLocalMemory, .wasted = 1};
  served.demand[part::kL1] = words * std::max(gpu.interval.shared, distinct(access.mask, place) * gpu.interval.l1_line);
  if (!access.writes()) return served;
  // L1 passes each store on to L2.
  const double sectors = words * distinct(access.mask, [&](unsigned lane) { return 4 * place(lane) + lane / 8; });
  const bool fills_them = 32 * sectors <= access.bytes * std::popcount(access.mask);
  served.demand[part::kL2] =
      fills_them ? gpu.cycles(32 * sectors, gpu.rate.l2_bytes) : gpu.cycles(sectors, gpu.rate.l2_stores);
  return served;
}

}  // namespace emu
