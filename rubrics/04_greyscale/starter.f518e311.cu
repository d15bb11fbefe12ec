// Exercise 04: turn a colour picture grey, one thread for each pixel.
// Lesson: lessons/04_greyscale/README.md. Contract: greyscale.h. Check your work: ./lab grade greyscale
#include "greyscale.h"
#include "utils.h"

__global__ void rgba_to_greyscale(const uchar4* rgbaImage, unsigned char* greyImage, size_t numRows, size_t numCols) {
  // TODO 1: find this thread's pixel, and write 0.299 R + 0.587 G + 0.114 B for it, with the fraction dropped.

  // END TODO
}

void your_rgba_to_greyscale(const uchar4* h_rgbaImage, uchar4* d_rgbaImage, unsigned char* d_greyImage, size_t numRows,
                            size_t numCols) {
  // TODO 2: choose a block of at most 1024 threads, work out the grid that covers the picture, and launch the kernel.

  // END TODO

  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
}
