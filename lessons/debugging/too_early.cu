// Broken on purpose. It should fetch a white frame from the device, and print "The last pixel is 255".
#include "../../problem_sets/utils.h"

constexpr int kPixels = 640 * 512;

int main() {
  unsigned char* h_frame = nullptr;
  unsigned char* d_frame = nullptr;
  checkCudaErrors(cudaMallocHost(&h_frame, kPixels));
  checkCudaErrors(cudaMalloc(&d_frame, kPixels));
  h_frame[kPixels - 1] = 0;

  checkCudaErrors(cudaMemsetAsync(d_frame, 255, kPixels));
  checkCudaErrors(cudaMemcpyAsync(h_frame, d_frame, kPixels, cudaMemcpyDeviceToHost));
  printf("The last pixel is %d\n", h_frame[kPixels - 1]);

  checkCudaErrors(cudaFree(d_frame));
  checkCudaErrors(cudaFreeHost(h_frame));
}
