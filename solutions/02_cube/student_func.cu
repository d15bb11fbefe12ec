// Exercise 02: cube an array of any length. The data starts and ends on the CPU, so the whole journey is yours.
// Lesson: lessons/02_cube/README.md. Contract: cube.h. Check your work: ./lab grade cube
#include "cube.h"
#include "utils.h"

__global__ void cube(const float* in, float* out, size_t n) {
  // TODO 1: find this thread's element among all the blocks, and cube it. The last block may have threads to spare.
  const unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float value = in[i];
  out[i] = value * value * value;
  // END TODO
}

void your_cube(const float* h_in, float* h_out, size_t n) {
  // TODO 2: allocate device memory for the input and the output, and copy the input there.
  const size_t bytes = n * sizeof(float);
  float* d_in = nullptr;
  float* d_out = nullptr;
  checkCudaErrors(cudaMalloc(&d_in, bytes));
  checkCudaErrors(cudaMalloc(&d_out, bytes));
  checkCudaErrors(cudaMemcpy(d_in, h_in, bytes, cudaMemcpyHostToDevice));
  // END TODO

  // TODO 3: launch enough blocks for all n elements.
  const unsigned int threads = 256;                         // Whole warps of 32, and well under the limit of 1024.
  const unsigned int blocks = (n + threads - 1) / threads;  // Rounded up, or the last elements would get no thread.
  cube<<<blocks, threads>>>(d_in, d_out, n);
  // END TODO
  checkCudaErrors(cudaGetLastError());

  // TODO 4: copy the result to h_out, and free what you allocated.
  checkCudaErrors(cudaMemcpy(h_out, d_out, bytes, cudaMemcpyDeviceToHost));  // Waits for the kernel first.
  checkCudaErrors(cudaFree(d_in));
  checkCudaErrors(cudaFree(d_out));
  // END TODO
}
