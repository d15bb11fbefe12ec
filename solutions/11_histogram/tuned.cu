// Exercise 11, as fast as we can make it. README.md in this folder tells how it got here.
//
// The bound: each pixel is one byte read, so memory would allow a dozen pixels in every cycle of every multiprocessor.
// Each pixel also needs a shared atomic, and those keep up only if a warp's 32 never wait for each other.
//
// The ideas:
//   1. Each lane of a warp has a histogram of its own, all of it in one bank. Whatever the picture, the lanes then
//      never meet in a counter or in a bank.
//   2. That is 32 KiB to clear and to add up, so there are only as many blocks as the GPU holds at once, each as large
//      as can be, and they stride through the picture.
//   3. A thread loads 16 pixels at a time, and asks for the next ones before it counts these.
#include <algorithm>
#include <cstdint>

#include "histogram.h"
#include "utils.h"

namespace {

constexpr unsigned int kBins = 256;
constexpr unsigned int kLanes = 32;
constexpr unsigned int kThreads = 1024;
constexpr unsigned int kChunk = sizeof(uint4);

// counts[level][lane] lies in bank `lane`.
using Counts = unsigned int[kBins][kLanes];

__device__ void count_chunk(uint4 chunk, Counts& counts, unsigned int lane) {
  const uint32_t words[] = {chunk.x, chunk.y, chunk.z, chunk.w};
#pragma unroll
  for (const uint32_t word : words) {
    // Still atomic, because the block's other warps have a lane with this number too.
#pragma unroll
    for (int shift = 0; shift < 32; shift += 8) atomicAdd(&counts[(word >> shift) & 0xFF][lane], 1);
  }
}

__global__ void __launch_bounds__(kThreads)
    count_levels(const unsigned char* __restrict__ pixels, unsigned int* bins, unsigned int n) {
  __shared__ Counts counts;
  const unsigned int lane = threadIdx.x % kLanes;
  const unsigned int thread = blockIdx.x * kThreads + threadIdx.x;
  const unsigned int stride = gridDim.x * kThreads;
  const unsigned int chunks = n / kChunk;
  const auto load = [&](unsigned int i) { return i < chunks ? reinterpret_cast<const uint4*>(pixels)[i] : uint4{}; };

  uint4 next = load(thread);
  for (unsigned int level = threadIdx.x / kLanes; level < kBins; level += kThreads / kLanes) counts[level][lane] = 0;
  __syncthreads();  // No thread counts into a bin before it is cleared.

  for (unsigned int i = thread; i < chunks; i += stride) {
    const uint4 chunk = next;
    next = load(i + stride);
    count_chunk(chunk, counts, lane);
  }
  if (thread < n % kChunk) atomicAdd(&counts[pixels[chunks * kChunk + thread]][lane], 1);
  __syncthreads();  // No thread adds up a bin while others are still counting.

  if (threadIdx.x < kBins) {
    // Each lane starts its round of the banks at a different one.
    unsigned int total = 0;
    for (unsigned int i = 0; i < kLanes; ++i) total += counts[threadIdx.x][lane ^ i];
    atomicAdd(&bins[threadIdx.x], total);
  }
}

unsigned int resident_blocks() {
  int device = 0;
  int multiprocessors = 0;
  int blocks_in_each = 0;
  checkCudaErrors(cudaGetDevice(&device));
  checkCudaErrors(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  checkCudaErrors(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_in_each, count_levels, kThreads, 0));
  return multiprocessors * blocks_in_each;
}

}  // namespace

void your_histogram(const unsigned char* d_pixels, unsigned int* d_bins, size_t n) {
  static const unsigned int most_blocks = resident_blocks();  // Asked once. Any number gives the right counts.
  const auto count = static_cast<unsigned int>(n);
  const unsigned int blocks = std::min((count - 1) / (kThreads * kChunk) + 1, most_blocks);
  checkCudaErrors(cudaMemsetAsync(d_bins, 0, kBins * sizeof(unsigned int)));
  count_levels<<<blocks, kThreads>>>(d_pixels, d_bins, count);
  checkCudaErrors(cudaGetLastError());
}
