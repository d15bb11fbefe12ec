// Exercise 13, as fast as we can make it. README.md in this folder tells how it got here.
//
// The bound: each element is read once and written once, with no arithmetic, so a transpose can at best take as long as
// a plain copy.
//
// The ideas, on top of the solution's padded tile:
//   1. A thread asks for all of its eight elements before it waits for the first.
//   2. A bigger tile, so that loads come in runs of 256 bytes and stores in runs of 512. Where rows do not start on a
//      sector, the two ends of a run are shared with other blocks, and longer runs have fewer ends.
//   3. Consecutive blocks go down the input, and so along the output. Either the loads or the stores of the blocks that
//      run together must lie far apart, and for loads that costs less.
#include "transpose.h"
#include "utils.h"

namespace {

constexpr unsigned int kHeight = 128;  // Of a tile, as it lies in the input.
constexpr unsigned int kWidth = 64;
constexpr unsigned int kThreads = 1024;
constexpr unsigned int kPerThread = kHeight * kWidth / kThreads;

__global__ void __launch_bounds__(kThreads)
    transpose_tiles(const float* __restrict__ in, float* __restrict__ out, unsigned int rows, unsigned int cols) {
  __shared__ float tile[kHeight][kWidth + 1];  // The spare column spreads each of the others over all the banks.
  const unsigned int top = blockIdx.x * kHeight;
  const unsigned int left = blockIdx.y * kWidth;

  // Storing a value in the tile waits for it to arrive, so all the loads come first.
  float held[kPerThread];
#pragma unroll
  for (unsigned int k = 0; k < kPerThread; ++k) {
    const unsigned int row = top + threadIdx.x / kWidth + k * (kThreads / kWidth);
    const unsigned int col = left + threadIdx.x % kWidth;
    held[k] = row < rows && col < cols ? in[row * cols + col] : 0.0f;
  }
#pragma unroll
  for (unsigned int k = 0; k < kPerThread; ++k) {
    tile[threadIdx.x / kWidth + k * (kThreads / kWidth)][threadIdx.x % kWidth] = held[k];
  }
  __syncthreads();  // Each thread is about to store what other threads have loaded.

  // Now consecutive threads go down a column of the tile, which is along a row of the output.
#pragma unroll
  for (unsigned int k = 0; k < kPerThread; ++k) {
    const unsigned int y = threadIdx.x % kHeight;
    const unsigned int x = threadIdx.x / kHeight + k * (kThreads / kHeight);
    if (top + y < rows && left + x < cols) out[(left + x) * rows + top + y] = tile[y][x];
  }
}

}  // namespace

void your_transpose(const float* d_in, float* d_out, size_t numRows, size_t numCols) {
  const dim3 grid((numRows + kHeight - 1) / kHeight, (numCols + kWidth - 1) / kWidth);
  transpose_tiles<<<grid, kThreads>>>(d_in, d_out, numRows, numCols);
  checkCudaErrors(cudaGetLastError());
}
