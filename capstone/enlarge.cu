// From the working results to pictures of the radiograph's own size. Only the smooth shadow is enlarged, so every
// detail of the radiograph stays.
#include "capstone/device_array.h"
#include "capstone/sample.h"
#include "capstone/scale.h"

namespace capstone {
namespace {

/// Where a pixel of the crop lies in the working picture, along one axis.
__device__ float to_working(int position, int start, int length, int working_length) {
  return (position - start + 0.5F) * working_length / length - 0.5F;
}

/// For each side and each column of the radiograph, the working rows between which the bone lies.
__global__ void find_spans(Crop crop, int cols, Results results, float2* spans) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col >= cols) return;
  const float2* upper = results.d_borders + blockIdx.y * kBonePoints;
  const float2* lower = upper + kBorderPoints;
  const float x = to_working(col, crop.left, crop.cols, kWorkingCols);
  float2 span = make_float2(1, 0);  // Empty.
  for (int i = 0; results.clavicles.found[blockIdx.y] && i + 1 < kBorderPoints; ++i) {
    if (x < upper[i].x || x >= upper[i + 1].x) continue;
    const float along = (x - upper[i].x) / (upper[i + 1].x - upper[i].x);
    span = make_float2(upper[i].y + along * (upper[i + 1].y - upper[i].y),
                       lower[i].y + along * (lower[i + 1].y - lower[i].y));
  }
  spans[blockIdx.y * cols + col] = span;
}

__global__ void subtract_and_mask(Radiograph radiograph, Crop crop, const float2* range, Results results,
                                  const float2* spans, Pictures pictures) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= radiograph.rows || col >= radiograph.cols) return;
  const int rows = results.shadow.rows;
  const float x = to_working(col, crop.left, crop.cols, kWorkingCols);
  const float y = to_working(row, crop.top, crop.rows, rows);
  const bool is_inside = x > -0.5F && x < kWorkingCols - 0.5F && y > -0.5F && y < rows - 0.5F;
  const size_t pixel = static_cast<size_t>(row) * radiograph.cols + col;

  const float shadow = is_inside ? sample(results.shadow, {x, y}) * (range->y - range->x) : 0;
#pragma unroll 1
  for (size_t i = pixel * radiograph.channels; i < (pixel + 1) * radiograph.channels; ++i) {
    pictures.removed[i] = min(max(__float2int_rn(radiograph.values[i] - shadow), 0), radiograph.white);
  }
  const float2 left = spans[col];
  const float2 right = spans[radiograph.cols + col];
  pictures.clavicles[pixel] = is_inside && ((y >= left.x && y <= left.y) || (y >= right.x && y <= right.y)) ? 255 : 0;
  pictures.lungs[pixel] = is_inside && sample(results.d_lungs, rows, kWorkingCols, {x, y}) > 127 ? 255 : 0;
}

/// Whether a pixel of the mask is within `width` of its outside.
__device__ bool is_on_outline(const unsigned char* mask, const Radiograph& size, int row, int col, int width) {
  const unsigned char* here = mask + static_cast<size_t>(row) * size.cols + col;
  if (*here == 0) return false;
  if (row < width || col < width || row + width >= size.rows || col + width >= size.cols) return true;
  const int down = width * size.cols;
  return (here[-width] & here[width] & here[-down] & here[down]) == 0;
}

__global__ void draw_overlay(Radiograph radiograph, const float2* range, int line_width, Pictures pictures) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= radiograph.rows || col >= radiograph.cols) return;
  const int grey =
      __float2int_rn(255 * __saturatef((grey_at(radiograph, row, col) - range->x) / (range->y - range->x)));
  // Orange and blue, which most colour-blind people can tell apart.
  uchar3 colour = make_uchar3(grey, grey, grey);
  if (is_on_outline(pictures.lungs, radiograph, row, col, line_width)) colour = make_uchar3(40, 170, 255);
  if (is_on_outline(pictures.clavicles, radiograph, row, col, line_width)) colour = make_uchar3(255, 140, 0);
  reinterpret_cast<uchar3*>(pictures.overlay)[static_cast<size_t>(row) * radiograph.cols + col] = colour;
}

}  // namespace

void enlarge(const Radiograph& radiograph, const Crop& crop, const float2* d_range, const Results& results,
             const Pictures& pictures) {
  constexpr int kThreads = 128;
  const DeviceArray<float2> d_spans(static_cast<size_t>(kSides) * radiograph.cols);
  find_spans<<<dim3((radiograph.cols + kThreads - 1) / kThreads, kSides), kThreads>>>(crop, radiograph.cols, results,
                                                                                      d_spans.get());
  const dim3 grid = pixel_grid(radiograph.rows, radiograph.cols);
  subtract_and_mask<<<grid, pixel_block()>>>(radiograph, crop, d_range, results, d_spans.get(), pictures);
  draw_overlay<<<grid, pixel_block()>>>(radiograph, d_range, 1 + crop.cols / kWorkingCols, pictures);
}

}  // namespace capstone
