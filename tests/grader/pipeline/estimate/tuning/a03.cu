// Dense matrix-vector product.
#include "data_a.h"

__device__ float warpSum(float v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffffu, v, d);
  return v;
}
__global__ void threadPerRow(const float* a, const float* x, float* y, int rows, int cols) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float sum = 0;
  for (int c = 0; c < cols; c++) sum += a[r * cols + c] * x[c];
  y[r] = sum;
}
__global__ void threadPerRowColumnMajor(const float* a, const float* x, float* y, int rows, int cols) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float sum = 0;
  for (int c = 0; c < cols; c++) sum += a[c * rows + r] * x[c];
  y[r] = sum;
}
__global__ void blockPerRow(const float* a, const float* x, float* y, int cols) {
  __shared__ float partial[256];
  int t = threadIdx.x;
  float sum = 0;
  for (int c = t; c < cols; c += blockDim.x) sum += a[blockIdx.x * cols + c] * x[c];
  partial[t] = sum;
  for (int d = blockDim.x / 2; d > 0; d /= 2) {
    __syncthreads();
    if (t < d) partial[t] += partial[t + d];
  }
  if (t == 0) y[blockIdx.x] = partial[0];
}
__global__ void warpPerRow(const float* a, const float* x, float* y, int rows, int cols) {
  int r = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (r >= rows) return;
  float sum = 0;
  for (int c = lane; c < cols; c += 32) sum += a[r * cols + c] * x[c];
  sum = warpSum(sum);
  if (lane == 0) y[r] = sum;
}
__global__ void warpPerRowFloat4(const float4* a, const float4* x, float* y, int rows, int quads) {
  int r = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (r >= rows) return;
  float sum = 0;
  for (int c = lane; c < quads; c += 32) {
    float4 u = a[r * quads + c], v = x[c];
    sum += u.x * v.x + u.y * v.y + u.z * v.z + u.w * v.w;
  }
  sum = warpSum(sum);
  if (lane == 0) y[r] = sum;
}

int main() {
  const int rows = 7001, cols = 4500;  // cols is a multiple of 4
  float *a = randomFloats(rows * cols), *x = randomFloats(cols), *y = zeros<float>(rows);
  threadPerRow<<<blocksFor(rows, 256), 256>>>(a, x, y, rows, cols);
  threadPerRowColumnMajor<<<blocksFor(rows, 64), 64>>>(a, x, y, rows, cols);
  blockPerRow<<<rows, 256>>>(a, x, y, cols);
  warpPerRow<<<blocksFor(rows, 4), 128>>>(a, x, y, rows, cols);
  warpPerRowFloat4<<<blocksFor(rows, 8), 256>>>((const float4*)a, (const float4*)x, y, rows, cols / 4);
  return finish();
}
