// Exercise 23: estimate a bone's shadow with a median along the bone, and subtract it.
// Lesson: lessons/23_clavicle_removal/README.md. Contract: clavicle_removal.h.
// Check your work: ./lab grade clavicle_removal
#include "clavicle_removal.h"
#include "utils.h"

// A block is a run of this many elements in one row. The profiles and the shadow are straight pictures of the band:
// row k holds sample k of each slice.
constexpr int kRun = 64;

// The value at row `y` of a column of `count` floats that lie `stride` apart. Beyond either end, the value at that end.
__device__ float interpolate_column(const float* column, int stride, int count, float y) {
  y = fminf(fmaxf(y, 0.0f), count - 1.0f);
  const int above = static_cast<int>(y);
  const float upper = column[above * stride];
  const float lower = column[min(above + 1, count - 1) * stride];
  return upper + (y - above) * (lower - upper);
}

__global__ void straighten(const float* picture, const Slice* band, float* profiles, int rows, int cols, int first,
                           int length) {
  // TODO 1: write sample blockIdx.y of this thread's slice, less the line that joins the slice's two ends.

  // END TODO
}

__global__ void median_along(const float* profiles, float* shadow, int length, int reach) {
  // TODO 2: write the median of this thread's window in row blockIdx.y. Count; do not sort.

  // END TODO
}

__global__ void subtract_shadow(const float* picture, const Slice* band, const float* shadow, float* removed, int cols,
                                int first, int length) {
  // TODO 3: write this thread's pixel of row blockIdx.y, less its share of the shadow if it lies in the band.

  // END TODO
}

void your_remove_bone(const float* d_picture, const Slice* d_band, float* d_removed, int rows, int cols, int first,
                      int length, int reach) {
  float* d_profiles = nullptr;
  float* d_shadow = nullptr;
  checkCudaErrors(cudaMalloc(&d_profiles, sizeof(float) * kBandSamples * length));
  checkCudaErrors(cudaMalloc(&d_shadow, sizeof(float) * kBandSamples * length));

  const dim3 band_grid((length + kRun - 1) / kRun, kBandSamples);
  const dim3 picture_grid((cols + kRun - 1) / kRun, rows);
  straighten<<<band_grid, kRun>>>(d_picture, d_band, d_profiles, rows, cols, first, length);
  median_along<<<band_grid, kRun>>>(d_profiles, d_shadow, length, reach);
  subtract_shadow<<<picture_grid, kRun>>>(d_picture, d_band, d_shadow, d_removed, cols, first, length);

  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
  checkCudaErrors(cudaFree(d_profiles));
  checkCudaErrors(cudaFree(d_shadow));
}
