// Dense matrix-vector product with a row-major matrix.
#include "data_b.h"
constexpr int ROWS = 6100, COLS = 5200;
__device__ float warpSum(float v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d);
  return v;
}
__global__ void gemvThreadPerRow(const float* a, const float* x, float* y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= ROWS) return;
  float sum = 0;
  for (int c = 0; c < COLS; c++) sum += a[row * COLS + c] * x[c];
  y[row] = sum;
}
__global__ void gemvAtomicChunks(const float* a, const float* x, float* y) {
  int chunk = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y;
  if (chunk >= COLS / 20) return;
  float sum = 0;
  for (int c = chunk * 20; c < chunk * 20 + 20; c++) sum += a[row * COLS + c] * x[c];
  atomicAdd(y + row, sum);
}
__global__ void gemvBlockPerRow(const float* a, const float* x, float* y) {
  __shared__ float partial[256];
  int t = threadIdx.x;
  float sum = 0;
  for (int c = t; c < COLS; c += 256) sum += a[blockIdx.x * COLS + c] * x[c];
  partial[t] = sum;
  for (int d = 128; d > 0; d /= 2) {
    __syncthreads();
    if (t < d) partial[t] += partial[t + d];
  }
  if (t == 0) y[blockIdx.x] = partial[0];
}
__global__ void gemvFewWarps(const float* a, const float* x, float* y) {
  for (int row = blockIdx.x * blockDim.y + threadIdx.y; row < ROWS; row += gridDim.x * blockDim.y) {
    float sum = 0;
    for (int c = threadIdx.x; c < COLS; c += 32) sum += a[row * COLS + c] * x[c];
    sum = warpSum(sum);
    if (threadIdx.x == 0) y[row] = sum;
  }
}
__global__ void gemvWarpVectorized(const float4* __restrict__ a, const float4* __restrict__ x, float* y) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= ROWS) return;
  float sum = 0;
  for (int c = threadIdx.x; c < COLS / 4; c += 32) {
    float4 m = a[row * (COLS / 4) + c], v = x[c];
    sum += m.x * v.x + m.y * v.y + m.z * v.z + m.w * v.w;
  }
  sum = warpSum(sum);
  if (threadIdx.x == 0) y[row] = sum;
}
int main() {
  float *a = uniform<float>(ROWS * COLS, -1, 1), *x = uniform<float>(COLS, -1, 1), *y = zeros<float>(5 * ROWS);
  gemvThreadPerRow<<<divUp(ROWS, 128), 128>>>(a, x, y);
  gemvAtomicChunks<<<dim3(divUp(COLS / 20, 96), ROWS), 96>>>(a, x, y + ROWS);
  gemvBlockPerRow<<<ROWS, 256>>>(a, x, y + 2 * ROWS);
  gemvFewWarps<<<40, dim3(32, 8)>>>(a, x, y + 3 * ROWS);
  gemvWarpVectorized<<<divUp(ROWS, 4), dim3(32, 4)>>>((float4*)a, (float4*)x, y + 4 * ROWS);
  return finish();
}
