// Lesson 03: one warp writes 32 floats that lie STRIDE apart. How many sectors does that touch?
#include "../../problem_sets/utils.h"

#ifndef STRIDE
#define STRIDE 1
#endif

__global__ void mark(float* values) { values[threadIdx.x * STRIDE] = 1.0f; }

int main() {
  float* d_values = nullptr;
  checkCudaErrors(cudaMalloc(&d_values, sizeof(float) * 32 * STRIDE));
  mark<<<1, 32>>>(d_values);
  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
  checkCudaErrors(cudaFree(d_values));
}
