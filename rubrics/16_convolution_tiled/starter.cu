// Exercise 16: the same convolution, with each block working from a tile in shared memory.
// Lesson: lessons/16_convolution_tiled/README.md. Contract: convolution_tiled.h.
// Check your work: ./lab grade convolution_tiled
#include "convolution_tiled.h"
#include "utils.h"

constexpr int kMaxMaskSide = 15;
static __constant__ float c_mask[kMaxMaskSide * kMaxMaskSide];

// TODO 1: choose the shape of a block. The kernel and the launch both need it.

// END TODO

__global__ void convolve_tiled(const float* in, float* out, int numRows, int numCols, int maskRows, int maskCols) {
  // TODO 2: declare a tile for the block's pixels and their halo, and have the whole block fill it.

  // END TODO

  // TODO 3: write this thread's weighted sum, from the tile alone.

  // END TODO
}

void your_convolution_tiled(const float* d_in, float* d_out, int numRows, int numCols, const float* h_mask,
                            int maskRows, int maskCols) {
  checkCudaErrors(cudaMemcpyToSymbol(c_mask, h_mask, maskRows * maskCols * sizeof(float)));

  // TODO 4: launch the kernel.

  // END TODO

  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
}
