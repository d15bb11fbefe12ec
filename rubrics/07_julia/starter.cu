// Exercise 07: move the Julia set of lessons/07_julia/cpu_julia.cu to the GPU.
// Lesson: lessons/07_julia/README.md. Contract: julia.h. Check your work: ./lab grade julia
#include "julia.h"
#include "utils.h"

// TODO 1: bring over the constants, struct Complex and steps_to_escape, so that device code can use them.

// END TODO

// TODO 2: write a kernel that does the work of `draw` for one pixel.

// END TODO

void your_julia(unsigned char* d_steps, int numRows, int numCols, float2 c, float2 centre, float scale) {
  // TODO 3: choose a block, work out the grid that covers the picture, and launch your kernel.

  // END TODO

  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
}
