// A 7x7 median filter with per-thread arrays: dynamic indexing, registers and spills.
#include "data_a.h"

constexpr int SIDE = 7, COUNT = SIDE * SIDE, W = 330, H = 230, PITCH = W + SIDE - 1;

__device__ __forceinline__ void loadWindow(const float* in, int i, float* v) {
#pragma unroll
  for (int k = 0; k < COUNT; k++) v[k] = in[(i / W + k / SIDE) * PITCH + i % W + k % SIDE];
}
__device__ __forceinline__ float insertionMedian(float* v) {
#pragma unroll 1
  for (int k = 1; k < COUNT; k++) {
    float value = v[k];
    int j = k;
    for (; j > 0 && v[j - 1] > value; j--) v[j] = v[j - 1];
    v[j] = value;
  }
  return v[COUNT / 2];
}
__device__ __forceinline__ void filterByNetwork(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= W * H) return;
  float v[COUNT];
  loadWindow(in, i, v);
#pragma unroll
  for (int pass = 0; pass < COUNT; pass++) {
#pragma unroll
    for (int k = pass % 2; k + 1 < COUNT; k += 2) {
      float low = fminf(v[k], v[k + 1]);
      v[k + 1] = fmaxf(v[k], v[k + 1]);
      v[k] = low;
    }
  }
  out[i] = v[COUNT / 2];
}
__global__ void medianInsertionLocal(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= W * H) return;
  float v[COUNT];
  loadWindow(in, i, v);
  out[i] = insertionMedian(v);
}
__global__ void medianInsertionShared(const float* in, float* out) {
  __shared__ float windows[64][COUNT];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= W * H) return;
  loadWindow(in, i, windows[threadIdx.x]);
  out[i] = insertionMedian(windows[threadIdx.x]);
}
__global__ void medianSelectionLocal(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= W * H) return;
  float v[COUNT];
  loadWindow(in, i, v);
#pragma unroll 1
  for (int k = 0; k <= COUNT / 2; k++) {
    int least = k;
    for (int j = k + 1; j < COUNT; j++)
      if (v[j] < v[least]) least = j;
    float value = v[least];
    v[least] = v[k];
    v[k] = value;
  }
  out[i] = v[COUNT / 2];
}
__global__ void __launch_bounds__(1024, 2) medianSpilled(const float* in, float* out) { filterByNetwork(in, out); }
__global__ void __launch_bounds__(128) medianInRegisters(const float* in, float* out) { filterByNetwork(in, out); }

int main() {
  float *in = randomFloats(PITCH * (H + SIDE - 1)), *out = zeros<float>(W * H);  // the input has a border
  medianInsertionLocal<<<blocksFor(W * H, 256), 256>>>(in, out);
  medianInsertionShared<<<blocksFor(W * H, 64), 64>>>(in, out);
  medianSelectionLocal<<<blocksFor(W * H, 160), 160>>>(in, out);
  medianSpilled<<<blocksFor(W * H, 1024), 1024>>>(in, out);
  medianInRegisters<<<blocksFor(W * H, 128), 128>>>(in, out);
  return finish();
}
