// Exercise 03: add two matrices, with a two-dimensional grid of threads laid over them.
// Lesson: lessons/03_matrix_add/README.md. Contract: matrix_add.h. Check your work: ./lab grade matrix_add
#include "matrix_add.h"
#include "utils.h"

__global__ void matrix_add(const float* a, const float* b, float* sum, size_t numRows, size_t numCols) {
  // TODO 1: find this thread's row and column, and add that element. The grid may hang over two edges.

  // END TODO
}

void your_matrix_add(const float* d_a, const float* d_b, float* d_sum, size_t numRows, size_t numCols) {
  // TODO 2: choose a two-dimensional block, work out the grid that covers the matrix, and launch the kernel.

  // END TODO

  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
}
