// From a bone's borders to its shadow, through exercise 23.
#include <cmath>

#include "capstone/device_array.h"
#include "capstone/stages.h"
#include "problem_sets/23_clavicle_removal/clavicle_removal.h"

namespace capstone {
namespace {

/// One call of the exercise. Its band runs between two depths in the bone, where 0 is the upper border and 1 the lower.
struct Pass {
  float top;
  float bottom;
  float margin;  ///< Further rows on each side.
  int reach;     ///< In columns. A longer median keeps more of a nodule, and follows the bone's own changes less.
};

/// First the whole bone. Where its borders were a pixel or two off, that leaves a line along each, which a narrow band
/// and a short median then follow.
constexpr Pass kPasses[] = {{-0.2f, 1.2f, 0, 32}, {0, 0, 6, 16}, {1, 1, 6, 16}};

/// The shadow changes slowly along the bone, so every second column will do, at an eighth of the median's cost.
constexpr int kStride = 2;

// These are in columns of the working picture.
/// The bone goes on where its borders end, so the removal fades out there.
constexpr int kFade = 11;
/// A median can jump from one slice to the next, which would leave a seam. So slices this near are blended.
constexpr int kBlend = 6;

/// A slice for each column from `first`, and a copy of every kStride-th. One block.
__global__ void cut_slices(const float2* bone, Pass pass, int rows, int first, Slice* band, Slice* thinned) {
  const float2* upper = bone;
  const float2* lower = bone + kBorderPoints;
  const float x = first + threadIdx.x;
  const float within = fminf(fmaxf(x, upper[0].x), upper[kBorderPoints - 1].x);
  int i = 0;
  // Counting the points before this column is quicker than stopping at the last: no load waits for another.
  for (int point = 1; point + 1 < kBorderPoints; ++point) i += upper[point].x < within ? 1 : 0;
  const float along = (within - upper[i].x) / (upper[i + 1].x - upper[i].x);
  float top = upper[i].y + along * (upper[i + 1].y - upper[i].y);
  float bottom = lower[i].y + along * (lower[i + 1].y - lower[i].y);

  // Past an end, the band keeps the direction of the bone's last stretch.
  constexpr int kStretch = kBorderPoints / 6;
  const int from = x < within ? 0 : kBorderPoints - 1 - kStretch;
  const int to = from + kStretch;
  const float slope = (upper[to].y + lower[to].y - upper[from].y - lower[from].y) / (2 * (upper[to].x - upper[from].x));
  const float shift = slope * (x - within);
  const float thickness = bottom - top;
  const float border = top + shift;
  // Whatever a student's snake has made of the borders, the slices keep the contract.
  top = fminf(fmaxf(border + pass.top * thickness - pass.margin, -rows), rows);
  bottom = fminf(fmaxf(border + pass.bottom * thickness + pass.margin, top + 1), 2 * rows);
  const Slice slice{top, bottom, __saturatef(1 - fabsf(x - within) / kFade)};
  band[threadIdx.x] = slice;
  if (threadIdx.x % kStride == 0) thinned[threadIdx.x / kStride] = slice;
}

/// Copies every kStride-th column from `first`, less the shadow so far. `after` gets them too, so an answer that writes
/// nothing removes nothing. A block for each row.
__global__ void pick_columns(Plane working, const float* shadow, int first, float* before, float* after) {
  const int pixel = blockIdx.x * blockDim.x + threadIdx.x;
  const int from = blockIdx.x * working.cols + first + kStride * threadIdx.x;
  before[pixel] = after[pixel] = __saturatef(working.d_pixels[from] - shadow[from]);
}

/// Each pixel of the band takes what was removed at its own depth in the slices near it. A block for each row.
__global__ void add_shadow(Plane before, const float* after, const Slice* band, int first, float* shadow) {
  const int row = blockIdx.x;
  const int i = threadIdx.x;
  const float down = (row - band[i].top) / (band[i].bottom - band[i].top);
  if (down <= 0 || down >= 1) return;
  float sum = 0;
  for (int col = max(i - kBlend + kStride, 0) / kStride; col < before.cols && col * kStride < i + kBlend; ++col) {
    const Slice slice = band[col * kStride];
    const float y = fminf(fmaxf(slice.top + down * (slice.bottom - slice.top), 0), before.rows - 1.001f);
    const int above = static_cast<int>(y) * before.cols + col;
    const float upper = before.d_pixels[above] - after[above];
    const float lower = before.d_pixels[above + before.cols] - after[above + before.cols];
    sum += (kBlend - abs(col * kStride - i)) * (upper + (y - floorf(y)) * (lower - upper));
  }
  shadow[row * kWorkingCols + first + i] += sum * kStride / (kBlend * kBlend);
}

}  // namespace

void estimate_shadow(const Plane& working, const float2* d_bone, float* d_shadow) {
  float2 upper[kBorderPoints];
  checkCudaErrors(cudaMemcpy(upper, d_bone, sizeof(upper), cudaMemcpyDeviceToHost));
  const auto column = [&](float x) { return static_cast<int>(std::fmin(std::fmax(x, 0.0f), working.cols)); };
  const int first = column(upper[0].x - kFade - kBlend + 1);
  const int length = column(upper[kBorderPoints - 1].x + kFade + kBlend) - first;
  if (length <= 0) return;

  const int rows = working.rows;
  const int cols = (length + kStride - 1) / kStride;
  const DeviceArray<Slice> band(length);
  const DeviceArray<Slice> thinned(cols);
  const DeviceArray<float> before(rows * cols);
  const DeviceArray<float> after(rows * cols);
  for (const Pass& pass : kPasses) {
    cut_slices<<<1, length>>>(d_bone, pass, rows, first, band.get(), thinned.get());
    pick_columns<<<rows, cols>>>(working, d_shadow, first, before.get(), after.get());
    your_remove_bone(before.get(), thinned.get(), after.get(), rows, cols, 0, cols, pass.reach / kStride);
    add_shadow<<<rows, length>>>({before.get(), rows, cols}, after.get(), band.get(), first, d_shadow);
  }
  finished(Stage::kRemoval);
}

}  // namespace capstone
