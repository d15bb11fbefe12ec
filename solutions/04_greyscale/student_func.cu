// Exercise 04: turn a colour picture grey, one thread for each pixel.
// Lesson: lessons/04_greyscale/README.md. Contract: greyscale.h. Check your work: ./lab grade greyscale
#include "greyscale.h"
#include "utils.h"

__global__ void rgba_to_greyscale(const uchar4* rgbaImage, unsigned char* greyImage, size_t numRows, size_t numCols) {
  // TODO 1: find this thread's pixel, and write its grey, with the fraction dropped. The weights are in greyscale.h.
  const unsigned int col = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= numRows || col >= numCols) return;

  const uchar4 pixel = rgbaImage[row * numCols + col];  // One load brings all four channels.
  // The eye is most sensitive to green and least to blue. The weights add up to 1, so the result fits in a byte.
  const float grey = course::kRed * pixel.x + course::kGreen * pixel.y + course::kBlue * pixel.z;
  greyImage[row * numCols + col] = static_cast<unsigned char>(grey);
  // END TODO
}

void your_rgba_to_greyscale(const uchar4* h_rgbaImage, uchar4* d_rgbaImage, unsigned char* d_greyImage, size_t numRows,
                            size_t numCols) {
  // TODO 2: choose a block of at most 1024 threads, work out the grid that covers the picture, and launch the kernel.
  const dim3 block(16, 16);  // 256 threads: eight whole warps.
  const dim3 grid((numCols + block.x - 1) / block.x, (numRows + block.y - 1) / block.y);
  rgba_to_greyscale<<<grid, block>>>(d_rgbaImage, d_greyImage, numRows, numCols);
  // END TODO

  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
}
