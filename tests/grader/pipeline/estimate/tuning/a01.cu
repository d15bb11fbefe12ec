// SAXPY with different grids, strides and access widths.
#include "data_a.h"

__global__ void saxpyGridStride(float a, const float* x, float* y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) y[i] += a * x[i];
}
__global__ void saxpyChunkPerThread(float a, const float* x, float* y, int n, int chunk) {
  int begin = (blockIdx.x * blockDim.x + threadIdx.x) * chunk;
  for (int i = begin; i < min(begin + chunk, n); i++) y[i] += a * x[i];
}
__global__ void saxpyTinyBlocks(float a, const float* x, float* y, int n) {
  int i = blockIdx.x * 32 + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}
__global__ void saxpyOnePerThread(float a, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}
__global__ void saxpyFloat4(float a, const float4* __restrict__ x, float4* __restrict__ y, int quads) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= quads) return;
  float4 u = x[i], v = y[i];
  y[i] = make_float4(a * u.x + v.x, a * u.y + v.y, a * u.z + v.z, a * u.w + v.w);
}

int main() {
  const int n = 14000004, chunk = 50;  // n is a multiple of 4
  float *x = randomFloats(n), *y = randomFloats(n);
  saxpyGridStride<<<12, 512>>>(0.5f, x, y, n);
  saxpyChunkPerThread<<<blocksFor(n, 128 * chunk), 128>>>(0.5f, x, y, n, chunk);
  saxpyTinyBlocks<<<blocksFor(n, 32), 32>>>(0.5f, x, y, n);
  saxpyOnePerThread<<<blocksFor(n, 1024), 1024>>>(0.5f, x, y, n);
  saxpyFloat4<<<blocksFor(n / 4, 256), 256>>>(0.5f, (const float4*)x, (float4*)y, n / 4);
  return finish();
}
