// Exercise 21: sum a picture along rays at every angle, and find the pair of rays that fits a bone.
// Lesson: lessons/21_radon/README.md. Contract: radon.h. Check your work: ./lab grade radon
#include <cmath>

#include "radon.h"
#include "utils.h"

constexpr int kThreads = 64;  // In each block. The reduction needs a power of two.

/// The pixel at (row, col), or 0 outside the picture.
__device__ float pixel_or_zero(const float* image, int row, int col, int numRows, int numCols) {
  return row >= 0 && row < numRows && col >= 0 && col < numCols ? image[row * numCols + col] : 0.0f;
}

/// The picture at (x, y), which may lie between pixels or outside it.
__device__ float interpolate(const float* image, float x, float y, int numRows, int numCols) {
  float value = 0;
  // TODO 1: set `value` to the blend of the four pixels round (x, y).

  // END TODO
  return value;
}

/// A band, with its score: a maximum has to carry along where it was found.
struct Candidate {
  float score;
  int upper;
  int lower;
};

// One thread for each ray: blockIdx.y is the angle.
__global__ void sum_rays(const float* image, int numRows, int numCols, float* sinogram, int numAngles, int numBins) {
  // TODO 2: walk along this thread's ray, and write its sum.

  // END TODO
}

// One block for each angle.
__global__ void pick_bands(const float* sinogram, int numBins, int minWidth, int maxWidth, int2* bands) {
  // TODO 3: let each thread find the best band of its share, and then reduce those to the best of the row.

  // END TODO
}

void your_radon(const float* d_image, int numRows, int numCols, float* d_sinogram, int numAngles, int numBins) {
  const dim3 grid((numBins + kThreads - 1) / kThreads, numAngles);
  sum_rays<<<grid, kThreads>>>(d_image, numRows, numCols, d_sinogram, numAngles, numBins);
  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
}

void your_best_bands(const float* d_sinogram, int numAngles, int numBins, int minWidth, int maxWidth, int2* d_bands) {
  pick_bands<<<numAngles, kThreads>>>(d_sinogram, numBins, minWidth, maxWidth, d_bands);
  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
}
