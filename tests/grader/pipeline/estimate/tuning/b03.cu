// Sum of squared differences between two long vectors.
#include "data_b.h"
constexpr int N = 5300000;
__device__ float squared(float v) { return v * v; }
__global__ void errorAtomicPerFour(const float* a, const float* b, float* total) {
  int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= N) return;
  float sum = 0;
  for (int k = 0; k < 4; k++) sum += squared(a[i + k] - b[i + k]);
  atomicAdd(total, sum);
}
__global__ void errorSingleBlock(const float* a, const float* b, float* total) {
  float sum = 0;
  for (int i = threadIdx.x; i < N; i += blockDim.x) sum += squared(a[i] - b[i]);
  atomicAdd(total, sum);
}
__global__ void errorInterleavedTree(const float* a, const float* b, float* total) {
  __shared__ float partial[512];
  int t = threadIdx.x, i = blockIdx.x * 512 + t;
  partial[t] = i < N ? squared(a[i] - b[i]) : 0;
  for (int d = 1; d < 512; d *= 2) {
    __syncthreads();
    int slot = 2 * d * t;
    if (slot < 512) partial[slot] += partial[slot + d];
  }
  if (t == 0) atomicAdd(total, partial[0]);
}
__global__ void errorContiguousChunksDouble(const float* a, const float* b, double* total) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * 200;
  double sum = 0;
  for (int i = first; i < min(first + 200, N); i++) {
    double d = double(a[i]) - b[i];
    sum += d * d;
  }
  atomicAdd(total, sum);
}
__global__ void errorShuffleVectorized(const float4* a, const float4* b, float* total) {
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N / 4; i += gridDim.x * blockDim.x) {
    float4 p = a[i], q = b[i];
    sum += squared(p.x - q.x) + squared(p.y - q.y) + squared(p.z - q.z) + squared(p.w - q.w);
  }
  for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}
int main() {
  float *a = uniform<float>(N, 0, 1), *b = uniform<float>(N, 0, 1), *totals = zeros<float>(4);
  double* wideTotal = zeros<double>(1);
  errorAtomicPerFour<<<divUp(N / 4, 256), 256>>>(a, b, totals);
  errorSingleBlock<<<1, 1024>>>(a, b, totals + 1);
  errorInterleavedTree<<<divUp(N, 512), 512>>>(a, b, totals + 2);
  errorContiguousChunksDouble<<<divUp(N / 200, 100), 100>>>(a, b, wideTotal);
  errorShuffleVectorized<<<528, 256>>>((float4*)a, (float4*)b, totals + 3);
  return finish();
}
