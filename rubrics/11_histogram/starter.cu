// Exercise 11: count the pixels of each grey, when many threads want the same counter.
// Lesson: lessons/11_histogram/README.md. Contract: histogram.h. Check your work: ./lab grade histogram
#include "histogram.h"
#include "utils.h"

constexpr unsigned int kBins = 256;
static_assert(kBins == 1 << 8, "A byte has this many values.");

__global__ void count_levels(const unsigned char* pixels, unsigned int* bins, size_t n) {
  // TODO 1: count this block's share of the pixels. Get it right in `bins` first; then give the block bins of its own.

  // END TODO
}

void your_histogram(const unsigned char* d_pixels, unsigned int* d_bins, size_t n) {
  // TODO 2: make the bins ready, choose a grid, and launch the kernel.

  // END TODO

  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
}
