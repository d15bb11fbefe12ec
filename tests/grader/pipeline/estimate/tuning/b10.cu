// K-means update step: add every point to the running sum of its cluster.
#include "data_b.h"
constexpr int POINTS = 240000, DIM = 32, CLUSTERS = 40, CELLS = CLUSTERS * DIM;
__global__ void sumThreadPerPoint(const float* points, const int* label, float* sums) {
  int p = blockIdx.x * blockDim.x + threadIdx.x;
  if (p >= POINTS) return;
  for (int d = 0; d < DIM; d++) atomicAdd(sums + label[p] * DIM + d, points[p * DIM + d]);
}
__global__ void sumThreadPerValue(const float* points, const int* label, float* sums) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < POINTS * DIM) atomicAdd(sums + label[i / DIM] * DIM + i % DIM, points[i]);
}
__global__ void sumBlockPerCluster(const float* points, const int* label, float* sums) {
  for (int p = threadIdx.x; p < POINTS; p += blockDim.x)
    if (label[p] == blockIdx.x)
      for (int d = 0; d < DIM; d += 4) {
        float4 v = *reinterpret_cast<const float4*>(points + p * DIM + d);
        float* cell = sums + blockIdx.x * DIM + d;
        atomicAdd(cell, v.x);
        atomicAdd(cell + 1, v.y);
        atomicAdd(cell + 2, v.z);
        atomicAdd(cell + 3, v.w);
      }
}
__global__ void sumSharedAtomics(const float* points, const int* label, float* sums) {
  __shared__ float local[CELLS];
  for (int c = threadIdx.x; c < CELLS; c += blockDim.x) local[c] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < POINTS * DIM; i += gridDim.x * blockDim.x)
    atomicAdd(local + label[i / DIM] * DIM + i % DIM, points[i]);
  __syncthreads();
  for (int c = threadIdx.x; c < CELLS; c += blockDim.x) atomicAdd(sums + c, local[c]);
}
__global__ void sumPrivatePerWarp(const float* __restrict__ points, const int* __restrict__ label, float* sums) {
  __shared__ float local[8][CLUSTERS][DIM];
  int d = threadIdx.x, warp = threadIdx.y;
  for (int c = 0; c < CLUSTERS; c++) local[warp][c][d] = 0;
#pragma unroll 4
  for (int p = blockIdx.x * 8 + warp; p < POINTS; p += gridDim.x * 8) local[warp][label[p]][d] += points[p * DIM + d];
  __syncthreads();
  for (int c = warp; c < CLUSTERS; c += 8) {
    float sum = 0;
    for (int w = 0; w < 8; w++) sum += local[w][c][d];
    atomicAdd(sums + c * DIM + d, sum);
  }
}
int main() {
  float *points = uniform<float>(POINTS * DIM, -1, 1), *sums = zeros<float>(5 * CELLS);
  int* label = uniform<int>(POINTS, 0, CLUSTERS);
  sumThreadPerPoint<<<divUp(POINTS, 128), 128>>>(points, label, sums);
  sumThreadPerValue<<<divUp(POINTS * DIM, 512), 512>>>(points, label, sums + CELLS);
  sumBlockPerCluster<<<CLUSTERS, 768>>>(points, label, sums + 2 * CELLS);
  sumSharedAtomics<<<264, 384>>>(points, label, sums + 3 * CELLS);
  sumPrivatePerWarp<<<600, dim3(32, 8)>>>(points, label, sums + 4 * CELLS);
  return finish();
}
