// Exercise 03, as fast as we can make it. README.md in this folder tells how it got here.
//
// The bound: each element is 8 bytes read and 4 written for one addition, so memory sets the pace. The best that any
// kernel can do is to move those 12 bytes as fast as a plain copy would.
//
// The ideas:
//   1. Rows do not matter. Each matrix is one flat array, so a warp always reads one unbroken run.
//   2. A thread takes four elements, with 16-byte loads and stores. That keeps enough bytes on their way to fill the
//      bus, with few enough blocks that starting them takes no time of its own.
#include <cstdint>

#include "matrix_add.h"
#include "utils.h"

namespace {

constexpr unsigned int kThreads = 256;

__device__ float add(float a, float b) { return a + b; }
__device__ float4 add(float4 a, float4 b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }

// Each thread adds one Pack, which is a float4 or a float. All three matrices must be aligned to its size.
template <typename Pack>
__global__ void add_packs(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ sum,
                          unsigned int count) {
  constexpr unsigned int kWidth = sizeof(Pack) / sizeof(float);  // NOLINT(bugprone-sizeof-expression): it may be 1.
  const unsigned int i = blockIdx.x * kThreads + threadIdx.x;
  const unsigned int packs = count / kWidth;
  if (i < packs) {
    reinterpret_cast<Pack*>(sum)[i] = add(reinterpret_cast<const Pack*>(a)[i], reinterpret_cast<const Pack*>(b)[i]);
  }

  // The grid's first threads also take the few elements after the last pack.
  if (i < count % kWidth) {
    const unsigned int leftover = packs * kWidth + i;
    sum[leftover] = a[leftover] + b[leftover];
  }
}

}  // namespace

void your_matrix_add(const float* d_a, const float* d_b, float* d_sum, size_t numRows, size_t numCols) {
  const auto count = static_cast<unsigned int>(numRows * numCols);
  const auto fits_float4 = [](const float* matrix) {
    return reinterpret_cast<uintptr_t>(matrix) % sizeof(float4) == 0;
  };
  if (fits_float4(d_a) && fits_float4(d_b) && fits_float4(d_sum)) {
    add_packs<float4><<<(count - 1) / (4 * kThreads) + 1, kThreads>>>(d_a, d_b, d_sum, count);
  } else {
    // Some rows of a larger matrix, say. A wide access would fault.
    add_packs<float><<<(count - 1) / kThreads + 1, kThreads>>>(d_a, d_b, d_sum, count);
  }
  checkCudaErrors(cudaGetLastError());
}
