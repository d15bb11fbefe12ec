// Exercise 24: find the lungs with a threshold, and clean the mask with an erosion and a dilation.
// Lesson: lessons/24_lungs/README.md. Contract: lungs.h. Check your work: ./lab grade lungs
#include "lungs.h"
#include "utils.h"

// A block is a run of this many pixels in one row.
constexpr int kRun = 128;

__global__ void mark_valleys(const unsigned char* picture, unsigned char* mask, int cols, int reach, int depth) {
  // TODO 1: write 255 if both banks of this thread's pixel are more than `depth` above it, else 0.

  // END TODO
}

enum class Keep { kLeast, kGreatest };

// Erodes (kLeast) or dilates (kGreatest) with a window that reaches `across` pixels to each side and `down` pixels
// above and below.
__global__ void morph(const unsigned char* in, unsigned char* out, int rows, int cols, int across, int down,
                      Keep keep) {
  // TODO 2: write the least or the greatest value in the part of this pixel's window that lies inside the picture.

  // END TODO
}

void your_lung_mask(const unsigned char* d_picture, unsigned char* d_mask, int rows, int cols, int reach, int depth,
                    int radius) {
  unsigned char* d_spare = nullptr;
  checkCudaErrors(cudaMalloc(&d_spare, static_cast<size_t>(rows) * cols));
  const dim3 grid((cols + kRun - 1) / kRun, rows);
  mark_valleys<<<grid, kRun>>>(d_picture, d_mask, cols, reach, depth);

  // TODO 3: erode the mask and then dilate it, loading as few bytes as you can. The result must end in d_mask.

  // END TODO

  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
  checkCudaErrors(cudaFree(d_spare));
}
