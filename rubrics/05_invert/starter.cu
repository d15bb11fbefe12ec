// Exercise 05: make the negative of a picture whose rows are padded, with 1, 3 or 4 channels.
// Lesson: lessons/05_invert/README.md. Contract: invert.h. Check your work: ./lab grade invert
#include "invert.h"
#include "utils.h"

__global__ void invert(const unsigned char* in, size_t inStep, unsigned char* out, size_t outStep, int numRows,
                       int numCols, int channels) {
  // TODO 1: find this thread's pixel in each picture, and write 255 - v for each of its channels. Copy alpha as it is.

  // END TODO
}

void your_invert(const unsigned char* d_in, size_t inStep, unsigned char* d_out, size_t outStep, int numRows,
                 int numCols, int channels) {
  // TODO 2: choose a block, work out the grid that covers the picture, and launch the kernel.

  // END TODO

  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
}
