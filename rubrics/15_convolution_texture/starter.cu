// Exercise 15: the same convolution, with the picture read through a texture.
// Lesson: lessons/15_convolution_texture/README.md. Contract: convolution_texture.h.
// Check your work: ./lab grade convolution_texture
#include "convolution_texture.h"
#include "utils.h"

constexpr int kMaxMaskSide = 15;
static __constant__ float c_mask[kMaxMaskSide * kMaxMaskSide];

__global__ void convolve_texture(cudaTextureObject_t picture, float* out, int numRows, int numCols, int maskRows,
                                 int maskCols) {
  // TODO 1: write this thread's weighted sum. Fetch the pixels from the texture, and leave the border to it.

  // END TODO
}

void your_convolution_texture(const float* d_in, float* d_out, int numRows, int numCols, const float* h_mask,
                              int maskRows, int maskCols) {
  checkCudaErrors(cudaMemcpyToSymbol(c_mask, h_mask, maskRows * maskCols * sizeof(float)));

  // TODO 2: allocate a CUDA array of the picture's size, and copy d_in into it.

  // END TODO

  // TODO 3: make a texture object over the array, and launch the kernel.

  // END TODO

  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());

  // TODO 4: now that the kernel has finished with them, destroy the texture object and free the array.

  // END TODO
}
