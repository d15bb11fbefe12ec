// Exercise 20: bring out a collarbone's borders, in five steps and three kernels.
// Lesson: lessons/20_clavicle_edges/README.md. Contract: clavicle_edges.h. Check your work: ./lab grade clavicle_edges
#include "clavicle_edges.h"
#include "utils.h"

__constant__ float c_gauss[5] = {0.02f, 0.23f, 0.5f, 0.23f, 0.02f};

/// The pixel at (row, col), or the nearest one inside the picture.
__device__ float nearest_pixel(const float* picture, int row, int col, int numRows, int numCols) {
  return picture[min(max(row, 0), numRows - 1) * numCols + min(max(col, 0), numCols - 1)];
}

// Step 1.
__global__ void smooth_image(const float* image, float* smooth, int numRows, int numCols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= numRows || col >= numCols) return;

  // TODO 1: write this pixel of `smooth`.

  // END TODO
}

// TODO 2: write the kernels for steps 2 to 5. Which of those steps can share one?

// END TODO

void your_clavicle_edges(const float* d_image, float* d_edges, int numRows, int numCols, float slope, float knee) {
  const dim3 block(32, 8);
  const dim3 grid((numCols + block.x - 1) / block.x, (numRows + block.y - 1) / block.y);

  // TODO 3: allocate what lies between the kernels, launch them in order, and free it.

  // END TODO

  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
}
