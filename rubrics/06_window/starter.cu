// Exercise 06: show a 16-bit picture through a window, with a grid that is smaller than the picture.
// Lesson: lessons/06_window/README.md. Contract: window.h. Check your work: ./lab grade window
#include "utils.h"
#include "window.h"

constexpr int kThreads = 256;  // In each block.

__device__ unsigned int to_argb(int value, int low, int high) {
  unsigned int argb = 0;
  // TODO 1: work out the level v of `value`, from 0 to 255, and make argb 0xFFvvvvvv.

  // END TODO
  return argb;
}

__global__ void apply_window(const unsigned short* values, unsigned int* argb, size_t count, int low, int high) {
  // TODO 2: convert every pixel that falls to this thread, however many threads the grid has.

  // END TODO
}

// The launch is given. Its size comes from the device, not the picture: as many threads as the GPU holds at once.
void your_window(const unsigned short* d_values, unsigned int* d_argb, size_t count, unsigned short low,
                 unsigned short high) {
  int multiprocessors = 0;
  int threads_in_each = 0;
  checkCudaErrors(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  checkCudaErrors(cudaDeviceGetAttribute(&threads_in_each, cudaDevAttrMaxThreadsPerMultiProcessor, 0));
  const int blocks = multiprocessors * (threads_in_each / kThreads);
  apply_window<<<blocks, kThreads>>>(d_values, d_argb, count, low, high);

  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
}
