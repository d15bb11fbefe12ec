// Atomics: a counter for stream compaction, and float scatter-add into small and large tables.
#include "data_a.h"

constexpr int SMALL = 100, LARGE = 20000003;

__global__ void compactGlobalCounter(const float* in, float* out, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && in[i] > 0.3f) out[atomicAdd(count, 1)] = in[i];
}
__global__ void compactBlockCounter(const float* in, float* out, int* count, int n) {
  __shared__ int kept, base;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) kept = 0;
  __syncthreads();
  float value = i < n ? in[i] : 0.0f;
  int slot = value > 0.3f ? atomicAdd(&kept, 1) : -1;
  __syncthreads();
  if (threadIdx.x == 0) base = atomicAdd(count, kept);
  __syncthreads();
  if (slot >= 0) out[base + slot] = value;
}
__global__ void scatterAddGlobal(const float* in, const int* key, float* table, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&table[key[i]], in[i]);
}
__global__ void scatterAddShared(const float* in, const int* key, float* table, int n) {
  __shared__ float sums[SMALL];
  for (int k = threadIdx.x; k < SMALL; k += blockDim.x) sums[k] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&sums[key[i]], in[i]);
  __syncthreads();
  for (int k = threadIdx.x; k < SMALL; k += blockDim.x) atomicAdd(&table[k], sums[k]);
}

int main() {
  const int n = 5000011;
  float *in = randomFloats(n), *out = zeros<float>(n), *small = zeros<float>(SMALL), *large = zeros<float>(LARGE);
  int *smallKey = randomBelow(n, SMALL), *largeKey = randomBelow(n, LARGE), *counts = zeros<int>(2);
  compactGlobalCounter<<<blocksFor(n, 256), 256>>>(in, out, counts, n);
  compactBlockCounter<<<blocksFor(n, 512), 512>>>(in, out, counts + 1, n);
  scatterAddGlobal<<<blocksFor(n, 128), 128>>>(in, smallKey, small, n);
  scatterAddGlobal<<<blocksFor(n, 320), 320>>>(in, largeKey, large, n);
  scatterAddShared<<<500, 256>>>(in, smallKey, small, n);
  return finish();
}
