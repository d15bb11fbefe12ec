// Exercise 23, as a stage of the tuned pipeline. README.md in this folder tells how it got here.
//
// The bound: a bone has about a hundred slices, so there is too little work to fill a GPU. The stage costs its
// launches, and the time of its slowest thread.
//
// The ideas:
//   1. A block does all three steps for one slice. It straightens its neighbours' slices again for itself, so it
//      waits for no other block, and nothing is allocated.
//   2. The candidates for a median are tried side by side, by different warps.
//   3. Most pixels do not change. The picture is copied whole, and the kernel visits only the band.
#include "clavicle_removal.h"
#include "utils.h"

namespace {

// threadIdx.x is the sample, so a warp is one profile and never meets a bank twice.
constexpr int kWarps = 16;

/// The value at row `y` of a column of `count` floats that lie `stride` apart. Beyond either end, the value at that
/// end.
__device__ float between_rows(const float* column, int stride, int count, float y) {
  const float inside = fminf(fmaxf(y, 0), count - 1);
  const int above = static_cast<int>(inside);
  const float upper = column[above * stride];
  return upper + (inside - above) * (column[min(above + 1, count - 1) * stride] - upper);
}

/// This thread's sample of a slice, less the line between the first lane's sample and the last one's.
__device__ float straightened(const float* column, int rows, int cols, Slice slice) {
  const float down = threadIdx.x / (kBandSamples - 1.0f);
  const float sample = between_rows(column, cols, rows, slice.top + down * (slice.bottom - slice.top));
  const float top = __shfl_sync(~0u, sample, 0);
  const float bottom = __shfl_sync(~0u, sample, kBandSamples - 1);
  return sample - (top + down * (bottom - top));
}

// A block for each slice. `picture` and `removed` start at the band's first column.
__global__ void remove_slices(const float* __restrict__ picture, const Slice* __restrict__ band,
                              float* __restrict__ removed, int rows, int cols, int reach) {
  __shared__ float profiles[2 * kMaxMedianReach + 1][kBandSamples];
  __shared__ float shadow[kBandSamples];
  const int own = blockIdx.x;
  const int sample = threadIdx.x;
  const int start = max(own - reach, 0);
  const int count = min(own + reach + 1, static_cast<int>(gridDim.x)) - start;

  for (int i = threadIdx.y; i < count; i += kWarps) {
    profiles[i][sample] = straightened(picture + start + i, rows, cols, band[start + i]);
  }
  __syncthreads();  // Each candidate is compared with every profile.

  for (int candidate = threadIdx.y; candidate < count; candidate += kWarps) {
    // Of equal values the earlier ranks first, so exactly one candidate has the middle rank.
    const float value = profiles[candidate][sample];
    int rank = 0;
    for (int i = 0; i < candidate; ++i) rank += profiles[i][sample] <= value;
    for (int i = candidate + 1; i < count; ++i) rank += profiles[i][sample] < value;
    if (rank == (count - 1) / 2) shadow[sample] = value;
  }
  __syncthreads();  // A pixel lies between two samples, which other threads found.

  const Slice slice = band[own];
  const int first_row = max(__float2int_ru(slice.top), 0);
  const int last_row = min(__float2int_rd(slice.bottom), rows - 1);
  for (int row = first_row + threadIdx.y * kBandSamples + sample; row <= last_row; row += kWarps * kBandSamples) {
    const float down = (row - slice.top) / (slice.bottom - slice.top);
    const float bone = between_rows(shadow, 1, kBandSamples, down * (kBandSamples - 1));
    removed[row * cols + own] = picture[row * cols + own] - slice.share * bone;
  }
}

}  // namespace

void your_remove_bone(const float* d_picture, const Slice* d_band, float* d_removed, int rows, int cols, int first,
                      int length, int reach) {
  checkCudaErrors(cudaMemcpyAsync(d_removed, d_picture, sizeof(float) * rows * cols, cudaMemcpyDeviceToDevice));
  remove_slices<<<length, dim3(kBandSamples, kWarps)>>>(d_picture + first, d_band, d_removed + first, rows, cols,
                                                        reach);
  checkCudaErrors(cudaGetLastError());
}
