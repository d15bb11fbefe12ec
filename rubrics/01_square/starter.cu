// Exercise 01: square every number of an array, one thread for each.
// Lesson: lessons/01_square/README.md. Contract: square.h. Check your work: ./lab grade square
#include "square.h"
#include "utils.h"

// __global__ makes this a kernel: the CPU launches it, and every thread on the GPU runs the whole body once.
__global__ void square(const float* in, float* out) {
  // TODO 1: find out which element is this thread's, and write that element's square to out.

  // END TODO
}

void your_square(const float* d_in, float* d_out, int n) {
  // TODO 2: launch the kernel as one block, with a thread for each element.

  // END TODO

  checkCudaErrors(cudaGetLastError());       // Was the launch accepted?
  checkCudaErrors(cudaDeviceSynchronize());  // Did the kernel run to its end?
}
