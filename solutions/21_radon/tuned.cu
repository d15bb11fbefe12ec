// Exercise 21, as fast as we can make it. README.md in this folder tells how it got here.
//
// The bound: at each angle the rays take about one sample for each pixel, and a sample blends four pixels. The picture
// stays in the cache, so what counts is the rate of sampling. The texture units are the fastest at it: each
// multiprocessor's make four samples a clock.
//
// The ideas:
//   1. A ray is cut to the part that crosses the picture. Half of a full sinogram's samples lie outside it.
//   2. Eight lanes share a ray, and a warp takes four rays. So it samples a compact patch, whatever the angle.
//   3. The ray at -offset meets the picture as the ray at +offset meets the picture turned by 180 degrees. Each texel
//      holds a pixel of both, so one fetch samples two rays.
#include <cmath>
#include <optional>

#include "radon.h"
#include "utils.h"

namespace {

constexpr int kWarp = 32;
constexpr int kThreads = 128;
constexpr int kLanesPerRay = 8;
constexpr int kRaysPerBlock = kThreads / kLanesPerRay;
constexpr int kFetchesInFlight = 4;

/// A texture of float2 that a kernel can fill. It blends, and reads as 0 outside.
struct Canvas {
  int rows;
  int cols;
  cudaArray_t array = nullptr;
  cudaSurfaceObject_t surface = 0;
  cudaTextureObject_t texture = 0;

  Canvas(int numRows, int numCols) : rows(numRows), cols(numCols) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float2>();
    checkCudaErrors(cudaMallocArray(&array, &format, cols, rows, cudaArraySurfaceLoadStore));
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaTextureDesc reading{};
    reading.addressMode[0] = reading.addressMode[1] = cudaAddressModeBorder;
    reading.filterMode = cudaFilterModeLinear;
    checkCudaErrors(cudaCreateSurfaceObject(&surface, &resource));
    checkCudaErrors(cudaCreateTextureObject(&texture, &resource, &reading, nullptr));
  }
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas() {
    cudaDeviceSynchronize();  // A kernel may still be reading it.
    cudaDestroyTextureObject(texture);
    cudaDestroySurfaceObject(surface);
    cudaFreeArray(array);
  }
};

__global__ void pair_pixels(const float* __restrict__ image, int numRows, int numCols, cudaSurfaceObject_t pairs) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= numRows || col >= numCols) return;
  const int pixel = row * numCols + col;
  surf2Dwrite(make_float2(image[pixel], image[numRows * numCols - 1 - pixel]), pairs, col * sizeof(float2), row);
}

/// The least and the greatest t at which start + t * step touches a picture that is `size` pixels long and centred on
/// 0.
__device__ float2 crossing(float start, float step, int size) {
  // Samples fade to 0 over a rim of one pixel. A ray along the other axis gets limits that are merely huge.
  const float per_pixel = 1 / fmaxf(fabsf(step), 1e-9f);
  const float middle = -start * copysignf(per_pixel, step);
  const float reach = (size + 1) / 2.0f * per_pixel;
  return {middle - reach, middle + reach};
}

// blockIdx.y is the angle. The grid covers the first half of the bins, each of which brings its opposite.
__global__ void sum_rays(cudaTextureObject_t pairs, int numRows, int numCols, float* __restrict__ sinogram,
                         int numBins) {
  // The texture units serve four lanes at a time, so those take a square of samples: two steps of two rays.
  const int lane = threadIdx.x % kWarp;
  const int step = lane % 2 + lane / 8 * 2;
  const int bin = blockIdx.x * kRaysPerBlock + threadIdx.x / kWarp * (kWarp / kLanesPerRay) + lane % 8 / 2;

  float sine = 0;
  float cosine = 0;
  sincospif(static_cast<float>(blockIdx.y) / gridDim.y - 0.5f, &sine, &cosine);
  const float offset = bin - (numBins - 1) / 2.0f;
  const float2 start{-offset * sine, offset * cosine};
  const float2 across = crossing(start.x, cosine, numCols);
  const float2 down = crossing(start.y, sine, numRows);
  const float last = fminf(across.y, down.y);

  // In a texture, pixels' centres lie at halves. A fetch past the ray's end adds 0.
  const float2 origin{start.x + numCols / 2.0f, start.y + numRows / 2.0f};
  float2 sum{0, 0};
  for (float t = ceilf(fmaxf(across.x, down.x)) + step; t < last; t += kFetchesInFlight * kLanesPerRay) {
#pragma unroll
    for (int i = 0; i < kFetchesInFlight; ++i) {
      const float along = t + i * kLanesPerRay;
      const auto pair = tex2D<float2>(pairs, origin.x + along * cosine, origin.y + along * sine);
      sum = {sum.x + pair.x, sum.y + pair.y};
    }
  }
  for (const int other : {1, 8, 16}) {  // The bits of `lane` that make up `step`.
    sum = {sum.x + __shfl_xor_sync(~0u, sum.x, other), sum.y + __shfl_xor_sync(~0u, sum.y, other)};
  }

  const int opposite = numBins - 1 - bin;
  float* row = sinogram + blockIdx.y * numBins;
  if (step == 0 && bin <= opposite) row[bin] = sum.x;
  if (step == 1 && bin < opposite) row[opposite] = sum.y;
}

struct Band {
  float score;
  int upper;
  int lower;
};

/// Every lane gets the best of the warp's bands. Of equals, the first wins.
__device__ Band best_in_warp(Band mine) {
  for (int half = kWarp / 2; half > 0; half /= 2) {
    const Band other{__shfl_xor_sync(~0u, mine.score, half), __shfl_xor_sync(~0u, mine.upper, half),
                     __shfl_xor_sync(~0u, mine.lower, half)};
    if (other.score > mine.score || (other.score == mine.score && other.upper < mine.upper)) mine = other;
  }
  return mine;
}

// A block of kWarp warps for each angle.
__global__ void __launch_bounds__(kWarp* kWarp)
    pick_bands(const float* __restrict__ sinogram, int numBins, int minWidth, int maxWidth, int2* __restrict__ bands) {
  const float* row = sinogram + blockIdx.x * numBins;
  Band mine{-INFINITY, 0, 0};
  for (int upper = threadIdx.y * kWarp + threadIdx.x; upper < numBins; upper += kWarp * kWarp) {
    const int widest = min(maxWidth, numBins - 1 - upper);
    for (int lower = upper + minWidth; lower <= upper + widest; ++lower) {
      const float score = row[upper] - row[lower];
      if (score > mine.score) mine = {score, upper, lower};
    }
  }

  __shared__ Band best[kWarp];
  mine = best_in_warp(mine);
  if (threadIdx.x == 0) best[threadIdx.y] = mine;
  __syncthreads();  // The first warp reads every warp's best.
  if (threadIdx.y > 0) return;
  mine = best_in_warp(best[threadIdx.x]);
  if (threadIdx.x == 0) bands[blockIdx.x] = make_int2(mine.upper, mine.lower);
}

unsigned int blocks_for(int count, unsigned int per_block) { return (count + per_block - 1) / per_block; }

}  // namespace

void your_radon(const float* d_image, int numRows, int numCols, float* d_sinogram, int numAngles, int numBins) {
  // Making a texture takes longer than using it, so it is kept for the next picture of this size. The first is made
  // before the static is complete: that has it destroyed before CUDA shuts down.
  static std::optional<Canvas> canvas(std::in_place, numRows, numCols);
  if (canvas->rows != numRows || canvas->cols != numCols) canvas.emplace(numRows, numCols);

  const dim3 block(16, 16);
  const dim3 grid(blocks_for(numCols, block.x), blocks_for(numRows, block.y));
  pair_pixels<<<grid, block>>>(d_image, numRows, numCols, canvas->surface);
  const dim3 rays(blocks_for((numBins + 1) / 2, kRaysPerBlock), numAngles);
  sum_rays<<<rays, kThreads>>>(canvas->texture, numRows, numCols, d_sinogram, numBins);
  checkCudaErrors(cudaGetLastError());
}

void your_best_bands(const float* d_sinogram, int numAngles, int numBins, int minWidth, int maxWidth, int2* d_bands) {
  pick_bands<<<numAngles, dim3(kWarp, kWarp)>>>(d_sinogram, numBins, minWidth, maxWidth, d_bands);
  checkCudaErrors(cudaGetLastError());
}
