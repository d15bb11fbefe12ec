// Exercise 07, as fast as we can make it. README.md in this folder tells how it got here.
//
// The bound: nothing is read and a pixel is one byte, so instructions set the pace. A step needs four, and a warp takes
// as many steps as its slowest pixel. Everything else is overhead, and in the plain loop that is half of the work.
//
// The ideas:
//   1. Test for escape once in a stride of steps. A point that has escaped never comes back, so nothing is missed.
//   2. Keep the stride's points in registers. The last stride then tells the exact step, with no need to take it again.
//   3. A warp is a patch of 8 x 4 pixels, because close neighbours escape at much the same time.
//   4. A thread draws two pixels. Many escape in a few steps, which is too little work to start a thread for.
#include <algorithm>

#include "julia.h"
#include "utils.h"

namespace {

constexpr int kMostSteps = 200;
constexpr float kEscaped = 1000;

// A longer stride tests less often, but runs further past the escape.
constexpr int kStride = 5;
static_assert(kMostSteps % kStride == 0, "The last stride must end on the last step.");

constexpr int kBlockCols = 8;
constexpr int kBlockRows = 16;
constexpr int kPixelsEach = 2;
constexpr int kTileCols = kBlockCols * kPixelsEach;

// z * z + c, in three fused multiply-adds and one addition.
__device__ float2 step(float2 z, float2 c) { return {fmaf(z.x, z.x, fmaf(-z.y, z.y, c.x)), fmaf(z.x + z.x, z.y, c.y)}; }

// A few steps after its escape a point overflows, to infinity and then to NaN. This is false for both.
__device__ bool is_inside(float2 z) { return fmaf(z.x, z.x, z.y * z.y) <= kEscaped; }

__device__ int steps_to_escape(float2 z, float2 c) {
  float2 trail[kStride];  // Registers, since the unrolled loops index it with constants.
  int steps = 0;
  // Unrolled in full, the strides need no counter and no test of it.
#pragma unroll
  do {
#pragma unroll
    for (float2& point : trail) point = z = step(z, c);
    steps += kStride;
  } while (steps < kMostSteps && is_inside(z));

  // Each earlier point of the stride that was outside already means one step too many.
#pragma unroll
  for (int i = 0; i < kStride - 1; ++i) {
    if (!is_inside(trail[i])) --steps;
  }
  return steps;
}

// A block draws a tile of kTileCols x kBlockRows pixels, from left to right.
__global__ void draw_tiles(unsigned char* steps, int rows, int cols, float2 c, float2 centre, float half_pixel) {
  const int row = blockIdx.y * kBlockRows + threadIdx.y;
  if (row >= rows) return;
  const float im = centre.y - half_pixel * (2 * row + 1 - rows);

#pragma unroll
  for (int i = 0; i < kPixelsEach; ++i) {
    const int col = blockIdx.x * kTileCols + i * kBlockCols + threadIdx.x;
    if (col >= cols) return;
    const float re = centre.x + half_pixel * (2 * col + 1 - cols);
    steps[row * cols + col] = steps_to_escape({re, im}, c);
  }
}

}  // namespace

void your_julia(unsigned char* d_steps, int numRows, int numCols, float2 c, float2 centre, float scale) {
  const float half_pixel = scale / std::max(numRows, numCols);  // Divided once here, and not in every thread.
  const dim3 grid((numCols - 1) / kTileCols + 1, (numRows - 1) / kBlockRows + 1);
  draw_tiles<<<grid, dim3(kBlockCols, kBlockRows)>>>(d_steps, numRows, numCols, c, centre, half_pixel);
  checkCudaErrors(cudaGetLastError());
}
