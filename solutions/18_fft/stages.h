// The transform of one line, a row or a column, by a team of threads that keep it in their registers.
//
// The stages are Stockham's: each also sorts its results, so no bits need reversing. Before a stage and after the last,
// member m of a team of T holds the samples m, m + T, m + 2T and so on. Neighbouring threads hold neighbouring samples,
// which is just how global memory likes to be read and written.
#pragma once

#include <algorithm>

#include "butterflies.h"

enum class Along { kRows, kColumns };

constexpr int kSamplesPerSector = 4;  // Global memory is read and written in sectors of 32 bytes.
constexpr int kBanks = 32;            // Of shared memory.

// How a block shares out its lines, and a thread's place in that.
template <int kLineLength, Along kAlong>
struct Team {
  static constexpr int kLength = kLineLength;
  static constexpr bool kAcross = kAlong == Along::kRows;

  // Samples for each thread. Short lines have fewer, so that a team's accesses still fill a sector.
  static constexpr int kHeld = std::clamp(kLength / kSamplesPerSector, 2, kMaxRadix);
  static constexpr int kMembers = kLength / kHeld;

  // Lines for each block: enough for 256 threads. A sector holds a sample of each of four columns, which must therefore
  // go together. At the longest that makes 1024 threads and 64 KiB of shared memory, which is all that Turing has.
  static constexpr int kLines = std::max(256 / kMembers, kAcross ? 1 : kSamplesPerSector);
  static constexpr int kThreads = kLines * kMembers;
  static constexpr int kSharedBytes = kLines * kLength * sizeof(float);

  // The compiler must leave registers for this many blocks on a multiprocessor: 768 threads, or the next size up.
  static constexpr int kResidentBlocks = (768 + kThreads - 1) / kThreads;

  // Consecutive threads go along a row of the picture, whichever way the lines run.
  __device__ static unsigned int member() { return kAcross ? threadIdx.x % kMembers : threadIdx.x / kLines; }
  __device__ static unsigned int line() { return kAcross ? threadIdx.x / kMembers : threadIdx.x % kLines; }

  // The place in shared memory of sample `first + step` of this thread's line. The two have no bit in common, so they
  // can be scattered apart: `first` once, and each `step` by the compiler. What lies above the bank's five bits is then
  // a constant offset, which costs no instruction and no register.
  __device__ static unsigned int slot(unsigned int first, unsigned int step) {
    const unsigned int start = scattered(kAcross ? line() * kLength + first : first * kLines + line());
    const unsigned int offset = scattered(kAcross ? step : step * kLines);
    return (start ^ (offset % kBanks)) + offset / kBanks * kBanks;
  }

  // A warp's places are up to 16 apart, which would leave all but two banks idle. Padding would cure that, but there is
  // no room for any. So the higher bits of a place choose its bank too.
  __device__ static unsigned int scattered(unsigned int place) { return place ^ (place / kMaxRadix % kBanks); }
};

// Hands one part, real or imaginary, of a stage's results to the threads that need them next. Each has just made a
// transform kHeld times as long as the kDone that it started from, and its results lie kDone apart in that.
template <typename T, int kDone>
__device__ inline void exchange(float2 (&held)[T::kHeld], float float2::*part) {
  extern __shared__ float parts[];
  const unsigned int first = T::member() / kDone * kDone * T::kHeld + T::member() % kDone;
#pragma unroll
  for (int k = 0; k < T::kHeld; ++k) parts[T::slot(first, k * kDone)] = held[k].*part;
  __syncthreads();  // Each thread is about to read what others have written.
#pragma unroll
  for (int k = 0; k < T::kHeld; ++k) held[k].*part = parts[T::slot(T::member(), k * T::kMembers)];
  __syncthreads();  // The next exchange overwrites it.
}

// The forward transform of the team's line, in which transforms of kDone samples are finished already.
template <typename T, int kDone = 1>
__device__ inline void transform(float2 (&held)[T::kHeld]) {
  // The last stage may have less left to do: 1024 is 16 x 16 x 4. A thread then does several small butterflies.
  constexpr bool kLast = kDone * T::kHeld >= T::kLength;
  constexpr int kRadix = kLast ? T::kLength / kDone : T::kHeld;
  constexpr int kButterflies = T::kHeld / kRadix;

  const float2 root = root_of_unity(T::member() % kDone, kDone * kRadix);
#pragma unroll
  for (int b = 0; b < kButterflies; ++b) {
    float2 samples[kRadix];
#pragma unroll
    for (int k = 0; k < kRadix; ++k) samples[k] = held[b + k * kButterflies];
    if constexpr (kDone > 1) twiddle(samples, turned(root, b * kMaxRadix / T::kHeld));
    butterfly(samples);
#pragma unroll
    for (int k = 0; k < kRadix; ++k) held[b + k * kButterflies] = samples[k];
  }

  if constexpr (!kLast) {
    // One part at a time needs half the shared memory.
    exchange<T, kDone>(held, &float2::x);
    exchange<T, kDone>(held, &float2::y);
    transform<T, kDone * kRadix>(held);
  }
}
