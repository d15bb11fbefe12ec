// From a radiograph of any size and contrast to the working picture.
#include "capstone/device_array.h"
#include "capstone/scale.h"
#include "capstone/warp.h"

namespace capstone {
namespace {

/// The histogram is searched in two steps: for a group of levels, and then within it.
constexpr int kGroup = 256;
constexpr int kLevels = kGroup * kGroup;
/// This share of the pixels may lie outside the range at each end: lettering, metal, dead pixels.
constexpr float kOutliers = 0.01F;

/// Widens `box` (left, top, right, bottom) to hold every `step`th pixel that differs from the corner.
__global__ void bound_contents(Radiograph radiograph, int step, int4* box) {
  const int col = (blockIdx.x * blockDim.x + threadIdx.x) * step;
  const int row = (blockIdx.y * blockDim.y + threadIdx.y) * step;
  if (row >= radiograph.rows || col >= radiograph.cols) return;
  if (grey_at(radiograph, row, col) == grey_at(radiograph, 0, 0)) return;
  atomicMin(&box->x, col);
  atomicMin(&box->y, row);
  atomicMax(&box->z, col);
  atomicMax(&box->w, row);
}

/// The length of pixel `i` that lies between `from` and `to`.
__device__ float overlap(int i, float from, float to) { return fminf(to, i + 1.0F) - fmaxf(from, i); }

/// Each working pixel is the mean over the area that it covers, widened to a whole pixel so that enlarging
/// interpolates.
__global__ void average_areas(Radiograph radiograph, Crop crop, int rows, float* working, int* histogram) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows) return;
  const float width = static_cast<float>(crop.cols) / kWorkingCols;
  const float height = static_cast<float>(crop.rows) / rows;
  const float left = fmaxf((col + 0.5F) * width - fmaxf(width, 1) / 2, 0);
  const float right = fminf((col + 0.5F) * width + fmaxf(width, 1) / 2, crop.cols);
  const float top = fmaxf((row + 0.5F) * height - fmaxf(height, 1) / 2, 0);
  const float bottom = fminf((row + 0.5F) * height + fmaxf(height, 1) / 2, crop.rows);

  float sum = 0;
  for (int y = static_cast<int>(top); y < bottom; ++y) {
    float line = 0;
#pragma unroll 1
    for (int x = static_cast<int>(left); x < right; ++x) {
      line += overlap(x, left, right) * grey_at(radiograph, crop.top + y, crop.left + x);
    }
    sum += overlap(y, top, bottom) * line;
  }
  const float mean = sum / ((right - left) * (bottom - top));
  working[row * kWorkingCols + col] = mean;
  atomicAdd(&histogram[min(__float2int_rn(mean), kLevels - 1)], 1);
}

/// A warp for each group.
__global__ void sum_groups(const int* histogram, int* totals) {
  int total = 0;
  for (int i = threadIdx.x; i < kGroup; i += kWarp) total += histogram[blockIdx.x * kGroup + i];
  total = warp_sum(total);
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

/// Which of kGroup counts holds the pixel that has `rank` others before it. `rank` becomes its rank within that one.
/// Each lane of a warp adds up a stretch of the counts, so that the search can skip whole stretches.
__device__ int place_of_rank(const int* counts, int& rank) {
  constexpr int kStretch = kGroup / kWarp;
  int own = 0;
  for (int i = 0; i < kStretch; ++i) own += counts[threadIdx.x * kStretch + i];
  int lane = 0;
  while (rank >= __shfl_sync(~0u, own, lane)) rank -= __shfl_sync(~0u, own, lane++);
  int place = lane * kStretch;
  while (rank >= counts[place]) rank -= counts[place++];
  return place;
}

__device__ int level_of_rank(const int* histogram, const int* totals, int rank) {
  const int first = place_of_rank(totals, rank) * kGroup;
  return first + place_of_rank(histogram + first, rank);
}

/// One warp.
__global__ void find_range(const int* histogram, const int* totals, int pixels, float2* range) {
  const int outliers = static_cast<int>(kOutliers * pixels);
  const int black = level_of_rank(histogram, totals, outliers);
  const int white = level_of_rank(histogram, totals, pixels - 1 - outliers);
  if (threadIdx.x == 0) *range = make_float2(black, max(white, black + 1));
}

__global__ void stretch(float* working, int rows, const float2* range) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows) return;
  float& pixel = working[row * kWorkingCols + blockIdx.x * blockDim.x + threadIdx.x];
  pixel = __saturatef((pixel - range->x) / (range->y - range->x));
}

}  // namespace

Crop find_crop(const Radiograph& radiograph) {
  constexpr int kSamples = 128;
  const int step = (std::max(radiograph.rows, radiograph.cols) + kSamples - 1) / kSamples;
  int4 box = {radiograph.cols, radiograph.rows, -1, -1};
  const DeviceArray<int4> d_box(1);
  d_box.copy_from(&box);
  bound_contents<<<pixel_grid(kSamples, kSamples), pixel_block()>>>(radiograph, step, d_box.get());
  d_box.copy_to(&box);
  if (box.z < 0) return {0, 0, radiograph.cols, radiograph.rows};
  // The contents may reach almost to the next sample on each side.
  const int left = std::max(box.x - step + 1, 0);
  const int top = std::max(box.y - step + 1, 0);
  return {left, top, std::min(box.z + step, radiograph.cols) - left, std::min(box.w + step, radiograph.rows) - top};
}

void shrink(const Radiograph& radiograph, const Crop& crop, int rows, float* d_working, float2* d_range) {
  const DeviceArray<int> d_histogram(kLevels);
  const DeviceArray<int> d_totals(kGroup);
  d_histogram.clear();
  const dim3 grid = pixel_grid(rows, kWorkingCols);
  average_areas<<<grid, pixel_block()>>>(radiograph, crop, rows, d_working, d_histogram.get());
  sum_groups<<<kGroup, kWarp>>>(d_histogram.get(), d_totals.get());
  find_range<<<1, kWarp>>>(d_histogram.get(), d_totals.get(), rows * kWorkingCols, d_range);
  stretch<<<grid, pixel_block()>>>(d_working, rows, d_range);
}

}  // namespace capstone
