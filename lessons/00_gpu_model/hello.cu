// Lesson 00: every thread of a launch says who it is.
#include <cstdio>

#ifndef BLOCKS
#define BLOCKS 2  // `-D BLOCKS=5` on the command line replaces this.
#endif

__global__ void say_hello() { printf("Hello from thread %u of block %u\n", threadIdx.x, blockIdx.x); }

int main() {
  say_hello<<<BLOCKS, 3>>>();

  cudaError_t error = cudaGetLastError();                     // Was the launch accepted?
  if (error == cudaSuccess) error = cudaDeviceSynchronize();  // Wait for the threads. Did they all finish?
  printf("The host is done: %s\n", cudaGetErrorString(error));
  return error == cudaSuccess ? 0 : 1;
}
