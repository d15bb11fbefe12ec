// Lesson 02: a row of pixels goes to the device, becomes its own negative, and comes back.
// It is right for a LENGTH of 12 and for no other. The lesson asks you why.
#include <cstdio>

#include "../../problem_sets/utils.h"

#ifndef LENGTH
#define LENGTH 12
#endif

__global__ void make_negative(int* pixels) {
  const unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;
  pixels[i] = 255 - pixels[i];
}

int main() {
  int h_pixels[LENGTH];
  for (int i = 0; i < LENGTH; ++i) h_pixels[i] = 10 * i;

  const size_t bytes = LENGTH * sizeof(int);
  int* d_pixels = nullptr;
  checkCudaErrors(cudaMalloc(&d_pixels, bytes));
  checkCudaErrors(cudaMemcpy(d_pixels, h_pixels, bytes, cudaMemcpyHostToDevice));

  make_negative<<<3, 4>>>(d_pixels);
  checkCudaErrors(cudaGetLastError());

  checkCudaErrors(cudaMemcpy(h_pixels, d_pixels, bytes, cudaMemcpyDeviceToHost));
  checkCudaErrors(cudaFree(d_pixels));

  for (const int pixel : h_pixels) printf("%d ", pixel);
  printf("\n");
}
