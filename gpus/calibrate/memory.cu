// What the multiprocessors share: the L2 cache, the memory, atomics, and the unit that starts blocks.
#include "timing.h"

namespace {

constexpr unsigned kLineWords = 32;
constexpr unsigned kSteps = 256;

__global__ void nothing() {}

/// Each address needs the load before it. The words are zeros, and no line comes twice in a launch.
__global__ void chase(unsigned* words, unsigned lines, unsigned first) {
  unsigned value = 0;
  for (unsigned i = first; i < first + 4 * kSteps; ++i) value = __ldcg(&words[(value + 37 * i) % lines * kLineWords]);
  words[0] = value;
}

__global__ void copy(const uint4* from, uint4* to) { to[thread_number()] = from[thread_number()]; }

/// `count` is a power of two, here and below. The loads go past L1.
__global__ void read_in_order(uint4* values, unsigned count) {
  unsigned sum = 0;
#pragma unroll 8
  for (unsigned i = 0; i < kSteps; ++i) {
    const uint4 value = __ldcg(&values[(thread_number() + i * 1024 * 97) & (count - 1)]);
    sum += value.x + value.y + value.z + value.w;
  }
  if (sum != 0) values[0].x = sum;
}

enum class Access { kLoad, kStore, kAtomic };

template <Access kAccess, class T>
__global__ void at_random(T* words, unsigned count, unsigned steps) {
  T sum = 0;
#pragma unroll 8
  for (unsigned i = 0; i < steps; ++i) {
    T* word = &words[scrambled(thread_number() * steps + i) & (count - 1)];
    if (kAccess == Access::kLoad) sum += __ldcg(word);
    if (kAccess == Access::kStore) *word = 0;
    if (kAccess == Access::kAtomic) atomicAdd(word, sum + 1);
  }
  if (sum != 0) words[0] = sum;
}

/// In nanoseconds for each thread's access.
template <Access kAccess, class T>
double scattered(const Gpu& gpu, void* words, size_t count, unsigned steps) {
  const auto launch = [&] { at_random<kAccess><<<gpu.full_grid(), 256>>>(static_cast<T*>(words), count, steps); };
  return 1000 * microseconds(2, launch) / (256.0 * gpu.full_grid() * steps);
}

size_t power_of_two_below(size_t number) {
  size_t power = 1;
  while (2 * power <= number) power *= 2;
  return power;
}

}  // namespace

void measure_memory(const Gpu& gpu) {
  const size_t small = power_of_two_below(gpu.l2CacheSize / 4) / sizeof(unsigned);
  const size_t large = 1024 * kMegabyte / sizeof(unsigned);
  const Buffer<unsigned> buffer = zeros<unsigned>(large);
  unsigned* words = buffer.get();
  auto* vectors = reinterpret_cast<uint4*>(words);

  const double empty = microseconds(100, [] { nothing<<<1, 1>>>(); });
  const auto cycles = [&](double us, unsigned steps) { return (us - empty) * gpu.clock_mhz / steps; };
  unsigned first = 0;
  figure("l2", cycles(microseconds(4, [&] { chase<<<1, 1>>>(words, small / kLineWords, 0); }), 4 * kSteps),
         "one that hits in L2");
  figure("memory",
         cycles(microseconds(4, [&] { chase<<<1, 1>>>(words, large / kLineWords, first += 4 * kSteps); }), 4 * kSteps),
         "one that goes to the memory");
  // A block with this much shared memory has a multiprocessor to itself.
  const int alone = static_cast<int>(gpu.sharedMemPerBlockOptin);
  check(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, alone));
  figure("block", cycles(microseconds(4, [&] { nothing<<<kSteps * gpu.multiProcessorCount, 256, alone>>>(); }), kSteps),
         "from the end of a block to the start of the next in its place");

  heading("rate", "What the whole GPU gets through in a nanosecond. A byte per nanosecond is 1 GB/s.");
  const size_t half = large / 8;
  figure("memory_bytes",
         32.0 * half / microseconds(2, [&] { copy<<<half / 256, 256>>>(vectors, vectors + half); }) / 1000,
         "read and written by a copy");
  figure("memory_sectors", 1 / scattered<Access::kLoad, unsigned>(gpu, words, large, 64), "read at random places");
  const auto l2_bytes = [&](int blocks, int threads) {
    const double us = microseconds(2, [&] { read_in_order<<<blocks, threads>>>(vectors, small / 4); });
    return 16.0 * kSteps * blocks * threads / us / 1000;
  };
  figure("l2_bytes", l2_bytes(gpu.full_grid(), 256), "read from L2");
  figure("l2_bytes_of_one", l2_bytes(1, 1024), "the same, by one multiprocessor");
  figure("l2_loads", 1 / scattered<Access::kLoad, unsigned>(gpu, words, small, 64), "each from another line");
  figure("l2_stores", 1 / scattered<Access::kStore, unsigned>(gpu, words, small, 64), "each to part of a sector");
  figure("l2_atomics", 1 / scattered<Access::kAtomic, unsigned>(gpu, words, small, 64), "each on another line");
  figure("same_integer_atomics", 1 / scattered<Access::kAtomic, unsigned>(gpu, words, 1, 2), "on one address");
  figure("same_float_atomics", 1 / scattered<Access::kAtomic, float>(gpu, words, 1, 2), "on one address");
  constexpr unsigned kBlocks = 1 << 20;
  figure("blocks", kBlocks / microseconds(2, [] { nothing<<<kBlocks, kWarpSize>>>(); }) / 1000, "started");
}
