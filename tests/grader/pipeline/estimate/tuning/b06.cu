// RMS normalisation of token rows followed by a SiLU activation.
#include "data_b.h"
constexpr int TOKENS = 6600, DIM = 1280;
__device__ float silu(float v) { return v / (1 + expf(-v)); }
__device__ float fastSilu(float v) { return __fdividef(v, 1 + __expf(-v)); }
__device__ float warpSum(float v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  return v;
}
__global__ void normThreadPerToken(const float* x, const float* gain, float* y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= TOKENS) return;
  float sum = 0;
  for (int c = 0; c < DIM; c++) sum += x[row * DIM + c] * x[row * DIM + c];
  for (int c = 0; c < DIM; c++) y[row * DIM + c] = silu(x[row * DIM + c] * gain[c] * rsqrtf(sum / DIM + 1e-5f));
}
template <bool ATOMIC>
__global__ void normBlockPerToken(const float* x, const float* gain, float* y) {
  __shared__ float total;
  const float* row = x + blockIdx.x * DIM;
  float sum = 0;
  if (threadIdx.x == 0) {
    if (!ATOMIC)
      for (int c = 0; c < DIM; c++) sum += row[c] * row[c];
    total = sum;
  }
  __syncthreads();
  if (ATOMIC) {
    for (int c = threadIdx.x; c < DIM; c += blockDim.x) sum += row[c] * row[c];
    atomicAdd(&total, sum);
    __syncthreads();
  }
  float scale = rsqrtf(total / DIM + 1e-5f);
  for (int c = threadIdx.x; c < DIM; c += blockDim.x) y[blockIdx.x * DIM + c] = fastSilu(row[c] * gain[c] * scale);
}
__global__ void normWarpDoubleLiterals(const float* x, const float* gain, float* y) {
  int base = (blockIdx.x * blockDim.y + threadIdx.y) * DIM;
  float sum = 0;
  for (int c = threadIdx.x; c < DIM; c += 32) sum += x[base + c] * x[base + c];
  double scale = 1.0 / sqrt(warpSum(sum) / DIM + 1e-5);
  for (int c = threadIdx.x; c < DIM; c += 32) {
    double v = x[base + c] * scale * gain[c];
    y[base + c] = v / (1.0 + exp(-v));
  }
}
__global__ void normWarpRegisters(const float4* __restrict__ x, const float4* __restrict__ gain, float4* y) {
  int base = (blockIdx.x * blockDim.y + threadIdx.y) * (DIM / 4) + threadIdx.x;
  float4 v[DIM / 128];
  float sum = 0;
#pragma unroll
  for (int k = 0; k < DIM / 128; k++) {
    v[k] = x[base + 32 * k];
    sum += v[k].x * v[k].x + v[k].y * v[k].y + v[k].z * v[k].z + v[k].w * v[k].w;
  }
  float s = rsqrtf(warpSum(sum) / DIM + 1e-5f);
#pragma unroll
  for (int k = 0; k < DIM / 128; k++) {
    float4 g = gain[threadIdx.x + 32 * k];
    y[base + 32 * k] = make_float4(fastSilu(v[k].x * g.x * s), fastSilu(v[k].y * g.y * s), fastSilu(v[k].z * g.z * s),
                                   fastSilu(v[k].w * g.w * s));
  }
}
int main() {
  float *x = uniform<float>(TOKENS * DIM, -2, 2), *gain = uniform<float>(DIM, 0.5, 1.5);
  float* y = zeros<float>(TOKENS * DIM);
  normThreadPerToken<<<divUp(TOKENS, 256), 256>>>(x, gain, y);
  normBlockPerToken<false><<<TOKENS, 128>>>(x, gain, y);
  normBlockPerToken<true><<<TOKENS, 64>>>(x, gain, y);
  normWarpDoubleLiterals<<<TOKENS / 6, dim3(32, 6)>>>(x, gain, y);
  normWarpRegisters<<<TOKENS / 4, dim3(32, 4)>>>((float4*)x, (float4*)gain, (float4*)y);
  return finish();
}
