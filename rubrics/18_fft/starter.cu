// Exercise 18: the fast Fourier transform of many rows, one block for each row and one thread for each butterfly.
// Lesson: lessons/18_fft/README.md. Contract: fft.h. Check your work: ./lab grade fft
#include "fft.h"
#include "utils.h"

// Complex arithmetic: x is the real part and y the imaginary.
__device__ float2 operator+(float2 a, float2 b) { return make_float2(a.x + b.x, a.y + b.y); }
__device__ float2 operator-(float2 a, float2 b) { return make_float2(a.x - b.x, a.y - b.y); }
__device__ float2 operator*(float2 a, float2 b) { return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
__device__ float2 operator*(float scale, float2 a) { return make_float2(scale * a.x, scale * a.y); }

__global__ void fft_rows(const float2* in, float2* out, int length, bool inverse) {
  // TODO 1: copy this block's row into shared memory, each sample to the place with its index's bits reversed.

  // END TODO

  // TODO 2: the stages. In each, this thread does one butterfly, with the twiddle factor for the direction asked for.

  // END TODO

  // TODO 3: copy the row to the output. The inverse divides by the length.

  // END TODO
}

void your_fft(const float2* d_in, float2* d_out, int length, int numRows, bool inverse) {
  // TODO 4: launch a block for each row, with a thread for each butterfly of a stage.

  // END TODO

  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
}
