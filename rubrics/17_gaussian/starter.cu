// Exercise 17: a Gaussian blur, as one pass along the rows and one down the columns.
// Lesson: lessons/17_gaussian/README.md. Contract: gaussian.h. Check your work: ./lab grade gaussian
#include "gaussian.h"
#include "utils.h"

constexpr int kMaxRadius = 32;
__constant__ float c_weights[2 * kMaxRadius + 1];

__global__ void blur_along_rows(const float* in, float* out, int numRows, int numCols, int radius) {
  // TODO 1: write the weighted sum of this thread's pixel and those to its left and right.

  // END TODO
}

__global__ void blur_down_columns(const float* in, float* out, int numRows, int numCols, int radius) {
  // TODO 2: write the weighted sum of this thread's pixel and those above and below it.

  // END TODO
}

void your_gaussian(const float* d_in, float* d_out, int numRows, int numCols, float sigma, int radius) {
  // TODO 3: work out the 2 * radius + 1 weights, and copy them into c_weights.

  // END TODO

  // TODO 4: launch the two passes. Where does the first one put its result?

  // END TODO

  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());

  // TODO 5: free what you allocated.

  // END TODO
}
