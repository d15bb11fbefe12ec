// Exercise 14: filter a picture with a mask, one thread for each pixel.
// Lesson: lessons/14_convolution/README.md. Contract: convolution.h. Check your work: ./lab grade convolution
#include "convolution.h"
#include "utils.h"

// TODO 1: declare an array in constant memory, with room for the largest mask.

// END TODO

__global__ void convolve(const float* in, float* out, int numRows, int numCols, int maskRows, int maskCols) {
  // TODO 2: find this thread's pixel, and write the weighted sum of the pixels round it. Clamp at the border.

  // END TODO
}

void your_convolution(const float* d_in, float* d_out, int numRows, int numCols, const float* h_mask, int maskRows,
                      int maskCols) {
  // TODO 3: copy the mask into constant memory, and launch the kernel.

  // END TODO

  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
}
