// Exercise 20, as a stage of the tuned pipeline. README.md in this folder tells how it got here.
//
// The bound: a shoulder has 20,000 pixels, which a GPU filters in less time than it takes to start a kernel. So the
// stage costs what the host spends on it, and the least is one launch.
//
// The ideas:
//   1. One kernel does all five steps. A block works out again the halo that it would have read from its neighbours,
//      so what lies between the steps stays in shared memory, and nothing is allocated.
//   2. The Gaussian is separable, and its second pass is done only where the gradient asks for it.
#include "clavicle_edges.h"
#include "utils.h"

namespace {

// A block has a thread for each pixel of its tile.
constexpr int kTileCols = 32;
constexpr int kTileRows = 16;
constexpr int kThreads = kTileCols * kTileRows;

constexpr int kReach = 4;              // The columns that step 4 looks each way,
constexpr int kMaxDrop = 2 * kReach;   // and the rows, at the steepest slope.
constexpr int kGradientReach = 1 + 2;  // The rows that steps 2 and 1 add to those.
constexpr int kCols = kTileCols + 2 * kReach;
constexpr int kProductRows = kTileRows + 2 * kMaxDrop;
constexpr int kBlurredRows = kProductRows + 2 * kGradientReach;

__device__ int nearest(int index, int count) { return min(max(index, 0), count - 1); }

/// One pass of the Gaussian, over at(-2) to at(2).
template <typename At>
__device__ float blur(At at) {
  return 0.02f * (at(-2) + at(2)) + 0.23f * (at(-1) + at(1)) + 0.5f * at(0);
}

__global__ void find_edges(const float* __restrict__ image, float* __restrict__ edges, int numRows, int numCols,
                           float slope, float knee) {
  // A place outside the picture holds what the nearest one inside does, as the contract asks of every step.
  __shared__ float blurred[kBlurredRows][kCols];  // Along the rows only.
  __shared__ float product[kProductRows][kCols];
  const int thread = threadIdx.y * kTileCols + threadIdx.x;
  const int left = static_cast<int>(blockIdx.x) * kTileCols - kReach;
  const int product_top = static_cast<int>(blockIdx.y) * kTileRows - kMaxDrop;
  const int blurred_top = product_top - kGradientReach;

  for (int i = thread; i < kBlurredRows * kCols; i += kThreads) {
    const float* line = image + nearest(blurred_top + i / kCols, numRows) * numCols;
    const int col = nearest(left + i % kCols, numCols);
    blurred[i / kCols][i % kCols] = blur([&](int j) { return line[nearest(col + j, numCols)]; });
  }
  __syncthreads();  // The gradient reads the rows above and below.

  for (int i = thread; i < kProductRows * kCols; i += kThreads) {
    const auto smooth = [&](int y) {
      return blur([&](int j) { return blurred[nearest(y, numRows) + j - blurred_top][i % kCols]; });
    };
    const int row = nearest(product_top + i / kCols, numRows);
    const float pixel = image[row * numCols + nearest(left + i % kCols, numCols)];
    product[i / kCols][i % kCols] = (smooth(row + 1) - smooth(row - 1)) / 2 * pixel;
  }
  __syncthreads();  // The mean reads along the bone.

  const int col = blockIdx.x * kTileCols + threadIdx.x;
  const int row = blockIdx.y * kTileRows + threadIdx.y;
  if (row >= numRows || col >= numCols) return;
  float total = 0;
  for (int k = -kReach; k <= kReach; ++k)
    total += product[row + __float2int_rn(k * slope) - product_top][col + k - left];
  const float along = total / (2 * kReach + 1);
  edges[row * numCols + col] = along * rsqrtf(along * along + knee * knee);
}

}  // namespace

void your_clavicle_edges(const float* d_image, float* d_edges, int numRows, int numCols, float slope, float knee) {
  const dim3 grid((numCols + kTileCols - 1) / kTileCols, (numRows + kTileRows - 1) / kTileRows);
  find_edges<<<grid, dim3(kTileCols, kTileRows)>>>(d_image, d_edges, numRows, numCols, slope, knee);
  checkCudaErrors(cudaGetLastError());
}
