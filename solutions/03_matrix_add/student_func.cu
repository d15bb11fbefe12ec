// Exercise 03: add two matrices, with a two-dimensional grid of threads laid over them.
// Lesson: lessons/03_matrix_add/README.md. Contract: matrix_add.h. Check your work: ./lab grade matrix_add
#include "matrix_add.h"
#include "utils.h"

__global__ void matrix_add(const float* a, const float* b, float* sum, size_t numRows, size_t numCols) {
  // TODO 1: find this thread's row and column, and add that element. The grid may hang over two edges.
  // x runs along a row, so that neighbouring threads touch neighbouring addresses.
  const unsigned int col = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= numRows || col >= numCols) return;
  const size_t i = row * numCols + col;
  sum[i] = a[i] + b[i];
  // END TODO
}

void your_matrix_add(const float* d_a, const float* d_b, float* d_sum, size_t numRows, size_t numCols) {
  // TODO 2: choose a two-dimensional block, work out the grid that covers the matrix, and launch the kernel.
  const dim3 block(16, 16);  // 256 threads: eight whole warps.
  const dim3 grid((numCols + block.x - 1) / block.x, (numRows + block.y - 1) / block.y);
  matrix_add<<<grid, block>>>(d_a, d_b, d_sum, numRows, numCols);
  // END TODO

  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
}
