// Exercise 19: the Fourier transform of a picture, and a filter made of it, by putting small kernels in a row.
// Lesson: lessons/19_fft2d/README.md. Contract: fft2d.h. Check your work: ./lab grade fft2d
#include "fft2d.h"
#include "utils.h"

// Complex arithmetic: x is the real part and y the imaginary.
__device__ float2 operator+(float2 a, float2 b) { return make_float2(a.x + b.x, a.y + b.y); }
__device__ float2 operator-(float2 a, float2 b) { return make_float2(a.x - b.x, a.y - b.y); }
__device__ float2 operator*(float2 a, float2 b) { return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
__device__ float2 operator*(float scale, float2 a) { return make_float2(scale * a.x, scale * a.y); }

// TODO 1: paste your kernel of exercise 18 here, and that of exercise 13, changed to move float2.

// END TODO

void your_fft2d(const float2* d_in, float2* d_out, float2* d_scratch, int numRows, int numCols, bool inverse) {
  // TODO 2: transform the rows, and then the columns. The result must end up in d_out, the right way round.

  // END TODO

  checkCudaErrors(cudaGetLastError());
}

__global__ void apply_gain(float2* spectrum, const float* gain, int count) {
  // TODO 3: multiply this thread's frequency by its gain.

  // END TODO
}

void your_fft_filter(const float2* d_in, const float* d_gain, float2* d_out, float2* d_scratch, int numRows,
                     int numCols) {
  // TODO 4: transform, apply the gain, and transform back, with no buffers but these.

  // END TODO

  checkCudaErrors(cudaGetLastError());
}
