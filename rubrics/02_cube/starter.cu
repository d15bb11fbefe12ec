// Exercise 02: cube an array of any length. The data starts and ends on the CPU, so the whole journey is yours.
// Lesson: lessons/02_cube/README.md. Contract: cube.h. Check your work: ./lab grade cube
#include "cube.h"
#include "utils.h"

__global__ void cube(const float* in, float* out, size_t n) {
  // TODO 1: find this thread's element among all the blocks, and cube it. The last block may have threads to spare.

  // END TODO
}

void your_cube(const float* h_in, float* h_out, size_t n) {
  // TODO 2: allocate device memory for the input and the output, and copy the input there.

  // END TODO

  // TODO 3: launch enough blocks for all n elements.

  // END TODO
  checkCudaErrors(cudaGetLastError());

  // TODO 4: copy the result to h_out, and free what you allocated.

  // END TODO
}
