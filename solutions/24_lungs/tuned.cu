// Exercise 24, as a stage of the tuned pipeline. README.md in this folder tells how it got here.
//
// The bound: the pipeline looks for lungs in 128 columns, which is too little work to fill a GPU. The stage costs what
// the host spends on it, and the least is one launch.
//
// The ideas:
//   1. One kernel does all five passes. A block marks its tile and a halo of twice the radius, and each pass uses up a
//      part of that halo, so the mask stays in shared memory and nothing is allocated.
//   2. A dilation is an erosion of the unmarked pixels, so one function does all four thin windows.
#include "lungs.h"
#include "utils.h"

namespace {

// A block has a thread for each pixel of its tile.
constexpr int kTileCols = 32;
constexpr int kTileRows = 16;
constexpr int kMaxHalo = 2 * 15;
constexpr int kPitch = kTileCols + 2 * kMaxHalo;
constexpr int kCells = (kTileRows + 2 * kMaxHalo) * kPitch;

__device__ bool is_in_valley(const unsigned char* line, int col, int cols, int reach, int depth) {
  int left = 0;
  int right = 0;
  for (int step = 0; step <= reach; ++step) {
    left = max(left, line[max(col - step, 0)]);  // A pixel that is counted twice changes no maximum.
    right = max(right, line[min(col + step, cols - 1)]);
  }
  return min(left, right) - line[col] > depth;
}

/// Whether `centre` is set, and the `radius` cells on each side of it that lie `stride` apart.
__device__ bool all_set(const bool* centre, int stride, int radius) {
  bool all = true;
  for (int i = -radius; i <= radius; ++i) all &= centre[i * stride];
  return all;
}

/// Shares out the tile, widened by `across` columns and `down` rows each way: `visit` gets a cell, and its row and
/// column in the picture.
template <typename Visit>
__device__ void for_each_cell(int across, int down, Visit visit) {
  const int cols = kTileCols + 2 * across;
  for (int i = threadIdx.x; i < (kTileRows + 2 * down) * cols; i += kTileRows * kTileCols) {
    const int y = i / cols - down;
    const int x = i % cols - across;
    visit((kMaxHalo + y) * kPitch + kMaxHalo + x, blockIdx.y * kTileRows + y, blockIdx.x * kTileCols + x);
  }
  __syncthreads();  // The next pass reads the neighbours' cells, and overwrites those that this one read.
}

__global__ void mask_lungs(const unsigned char* __restrict__ picture, unsigned char* __restrict__ mask, int rows,
                           int cols, int reach, int depth, int radius) {
  // Cells outside the picture are set, which is how an erosion ignores them.
  __shared__ bool set[kCells];
  __shared__ bool set_across[kCells];
  const auto is_outside = [&](int row, int col) { return row < 0 || row >= rows || col < 0 || col >= cols; };

  for_each_cell(2 * radius, 2 * radius, [&](int cell, int row, int col) {
    set[cell] = is_outside(row, col) || is_in_valley(picture + row * cols, col, cols, reach, depth);
  });
  const auto erode_across = [&](int cell, int, int) { set_across[cell] = all_set(set + cell, 1, radius); };
  for_each_cell(radius, 2 * radius, erode_across);
  // From here on, the cells that are set are those that the erosion did NOT keep.
  for_each_cell(radius, radius, [&](int cell, int row, int col) {
    set[cell] = is_outside(row, col) || !all_set(set_across + cell, kPitch, radius);
  });
  for_each_cell(0, radius, erode_across);
  for_each_cell(0, 0, [&](int cell, int row, int col) {
    if (!is_outside(row, col)) mask[row * cols + col] = all_set(set_across + cell, kPitch, radius) ? 0 : 255;
  });
}

}  // namespace

void your_lung_mask(const unsigned char* d_picture, unsigned char* d_mask, int rows, int cols, int reach, int depth,
                    int radius) {
  const dim3 grid((cols + kTileCols - 1) / kTileCols, (rows + kTileRows - 1) / kTileRows);
  mask_lungs<<<grid, kTileRows * kTileCols>>>(d_picture, d_mask, rows, cols, reach, depth, radius);
  checkCudaErrors(cudaGetLastError());
}
