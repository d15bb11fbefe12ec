// Dense matrix-vector product y = A x with a row-major matrix.
#include "data.h"
constexpr int ROWS = 7000, COLS = 4800;
__device__ float warpSum(float v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d);
  return v;
}
__global__ void gemvAccumulateInGlobal(const float* a, const float* x, float* y) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= ROWS) return;
  y[r] = 0;
  for (int c = 0; c < COLS; c++) y[r] += a[r * COLS + c] * x[c];
}
__global__ void gemvThreadPerRow(const float* a, const float* x, float* y) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= ROWS) return;
  float sum = 0;
  for (int c = 0; c < COLS; c++) sum += a[r * COLS + c] * x[c];
  y[r] = sum;
}
__global__ void gemvChunksAtomic(const float* a, const float* x, float* y) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, r = t / (COLS / 24), first = t % (COLS / 24) * 24;
  if (r >= ROWS) return;
  float sum = 0;
  for (int c = first; c < first + 24; c++) sum += a[r * COLS + c] * x[c];
  atomicAdd(&y[r], sum);
}
__global__ void gemvUnpaddedTile(const float* a, const float* x, float* y) {
  __shared__ float tile[32][32];
  int lane = threadIdx.x, top = blockIdx.x * 32;
  float sum = 0;
  for (int c = 0; c < COLS; c += 32) {
    for (int k = 0; k < 32; k++) tile[k][lane] = a[min(top + k, ROWS - 1) * COLS + c + lane];
    __syncthreads();
    for (int k = 0; k < 32; k++) sum += tile[lane][k] * x[c + k];
    __syncthreads();
  }
  if (top + lane < ROWS) y[top + lane] = sum;
}
__global__ void gemvBlockPerRow(const float* a, const float* x, float* y) {
  __shared__ float part[512];
  int t = threadIdx.x;
  float sum = 0;
  for (int c = t; c < COLS; c += 512) sum += a[blockIdx.x * COLS + c] * x[c];
  part[t] = sum;
  for (int d = 256; d > 0; d /= 2) {
    __syncthreads();
    if (t < d) part[t] += part[t + d];
  }
  if (t == 0) y[blockIdx.x] = part[0];
}
__global__ void gemvWarpVectorised(const float4* a, const float4* x, float* y) {
  int r = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (r >= ROWS) return;
  float sum = 0;
  for (int c = lane; c < COLS / 4; c += 32) {
    float4 p = a[r * (COLS / 4) + c], q = x[c];
    sum += p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;
  }
  sum = warpSum(sum);
  if (lane == 0) y[r] = sum;
}
int main() {
  float *a = uniform<float>(ROWS * COLS, -1, 1), *x = uniform<float>(COLS, -1, 1), *y = zeros<float>(6 * ROWS);
  gemvAccumulateInGlobal<<<ceilDiv(ROWS, 100), 100>>>(a, x, y);
  gemvThreadPerRow<<<ceilDiv(ROWS, 512), 512>>>(a, x, y + ROWS);
  gemvChunksAtomic<<<ceilDiv(ROWS * (COLS / 24), 256), 256>>>(a, x, y + 2 * ROWS);
  gemvUnpaddedTile<<<ceilDiv(ROWS, 32), 32>>>(a, x, y + 3 * ROWS);
  gemvBlockPerRow<<<ROWS, 512>>>(a, x, y + 4 * ROWS);
  gemvWarpVectorised<<<ceilDiv(ROWS, 6), 192>>>((float4*)a, (float4*)x, y + 5 * ROWS);
  return finish();
}
