// Exercise 10, as fast as we can make it. README.md in this folder tells how it got here.
//
// The bound: each value is 4 bytes read, and next to nothing is written. The best that any kernel can do is to read the
// array once at the full rate of memory.
//
// The ideas:
//   1. No allocation. The blocks' results go to a small array that lasts as long as the program.
//   2. A thread asks for several 16-byte quads before it looks at the first, which keeps the bus full.
//   3. One launch. Each block counts itself done, and the one that finds itself last combines all their results.
#include <algorithm>
#include <cfloat>

#include "reduce.h"
#include "utils.h"

namespace {

constexpr unsigned int kThreads = 512;
constexpr unsigned int kWarps = kThreads / 32;
constexpr unsigned int kQuadsAtOnce = 4;
constexpr unsigned int kTileQuads = kThreads * kQuadsAtOnce;
constexpr unsigned int kMostBlocks = 1024;

struct alignas(8) Range {
  float low;
  float high;
};

// Calls run one after another in the default stream, so they can all use these. Each leaves the count at 0.
__device__ Range block_ranges[kMostBlocks];
__device__ unsigned int blocks_done = 0;

__device__ Range empty_range() { return {FLT_MAX, -FLT_MAX}; }
__device__ Range join(Range a, Range b) { return {fminf(a.low, b.low), fmaxf(a.high, b.high)}; }

__device__ Range range_of(float4 quad) {
  return {fminf(fminf(quad.x, quad.y), fminf(quad.z, quad.w)), fmaxf(fmaxf(quad.x, quad.y), fmaxf(quad.z, quad.w))};
}

__device__ Range join_warp(Range range) {
  for (int distance = 16; distance > 0; distance /= 2) {
    range = join(range, {__shfl_xor_sync(~0U, range.low, distance), __shfl_xor_sync(~0U, range.high, distance)});
  }
  return range;
}

// Thread 0 gets the range of the whole block. A barrier must come between two calls.
__device__ Range join_block(Range range) {
  __shared__ Range warp_ranges[kWarps];
  range = join_warp(range);
  if (threadIdx.x % 32 == 0) warp_ranges[threadIdx.x / 32] = range;
  __syncthreads();  // Every warp has written before the first reads.
  return threadIdx.x < 32 ? join_warp(warp_ranges[threadIdx.x % kWarps]) : range;
}

// The blocks take whole tiles in turn, and then share out the values that fill no tile.
__device__ Range range_of_share(const float* __restrict__ values, unsigned int n) {
  Range range = empty_range();
  const unsigned int tiles = n / (4 * kTileQuads);
  for (unsigned int tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    const float4* quads = reinterpret_cast<const float4*>(values) + tile * kTileQuads + threadIdx.x;
#pragma unroll
    for (unsigned int i = 0; i < kTileQuads; i += kThreads) range = join(range, range_of(quads[i]));
  }
  for (unsigned int i = tiles * 4 * kTileQuads + blockIdx.x * kThreads + threadIdx.x; i < n;
       i += gridDim.x * kThreads) {
    range = join(range, {values[i], values[i]});
  }
  return range;
}

__global__ void __launch_bounds__(kThreads)
    find_range(const float* __restrict__ values, float* result, unsigned int n) {
  Range range = join_block(range_of_share(values, n));

  bool is_last = false;
  if (threadIdx.x == 0) {
    block_ranges[blockIdx.x] = range;
    __threadfence();  // Whoever sees this block counted must see its range too.
    is_last = atomicInc(&blocks_done, gridDim.x - 1) == gridDim.x - 1;  // The last wraps the count round to 0.
    __threadfence();                                                    // And no range is read before the count is.
  }
  if (!__syncthreads_or(is_last)) return;

  range = empty_range();
  for (unsigned int block = threadIdx.x; block < gridDim.x; block += kThreads) range = join(range, block_ranges[block]);
  range = join_block(range);
  if (threadIdx.x == 0) {
    result[0] = range.low;
    result[1] = range.high;
  }
}

}  // namespace

void your_reduce(const float* d_in, float* d_range, size_t n) {
  const auto count = static_cast<unsigned int>(n);
  const unsigned int blocks = std::min((count - 1) / (4 * kTileQuads) + 1, kMostBlocks);
  find_range<<<blocks, kThreads>>>(d_in, d_range, count);
  checkCudaErrors(cudaGetLastError());
}
