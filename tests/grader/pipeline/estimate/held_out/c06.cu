// RMS normalisation followed by a SiLU activation over rows of a batch.
#include "data.h"
constexpr int ROWS = 12000, DIM = 768;
__device__ float silu(float v) { return v / (1.f + expf(-v)); }
__device__ float fastSilu(float v) { return __fdividef(v, 1.f + __expf(-v)); }
__device__ float warpSum(float v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  return v;
}
__global__ void normThreadPerRow(const float* in, const float* gain, float* out) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= ROWS) return;
  float sum = 0;
  for (int c = 0; c < DIM; c++) sum += in[r * DIM + c] * in[r * DIM + c];
  float scale = rsqrtf(sum / DIM + 1e-5f);
  for (int c = 0; c < DIM; c++) out[r * DIM + c] = silu(in[r * DIM + c] * scale * gain[c]);
}
template <bool SharedAtomic>
__global__ void normBlockPerRow(const float* in, const float* gain, float* out) {
  __shared__ float total;
  const float* row = in + blockIdx.x * DIM;
  float sum = 0;
  if (threadIdx.x == 0) {
    if (!SharedAtomic)
      for (int c = 0; c < DIM; c++) sum += row[c] * row[c];
    total = sum;
  }
  if (SharedAtomic) {
    __syncthreads();
    for (int c = threadIdx.x; c < DIM; c += blockDim.x) sum += row[c] * row[c];
    atomicAdd(&total, sum);
  }
  __syncthreads();
  float scale = rsqrtf(total / DIM + 1e-5f);
  for (int c = threadIdx.x; c < DIM; c += blockDim.x) out[blockIdx.x * DIM + c] = silu(row[c] * scale * gain[c]);
}
template <class Real>
__global__ void normWarpPerRow(const float* in, const float* gain, float* out) {
  int warp = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  for (int r = warp; r < ROWS; r += gridDim.x * blockDim.x / 32) {
    float sum = 0;
    for (int c = lane; c < DIM; c += 32) sum += in[r * DIM + c] * in[r * DIM + c];
    Real scale = 1 / sqrt(Real(warpSum(sum)) / DIM + Real(1e-5));
    for (int c = lane; c < DIM; c += 32) {
      Real v = in[r * DIM + c] * scale * gain[c];
      out[r * DIM + c] = v / (1 + exp(-v));
    }
  }
}
__global__ void normRowInRegisters(const float4* in, const float4* gain, float4* out) {
  __shared__ float part[6];
  int t = threadIdx.x, i = blockIdx.x * (DIM / 4) + t;
  float4 v = in[i], g = gain[t];
  float sum = warpSum(v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w);
  if (t % 32 == 0) part[t / 32] = sum;
  __syncthreads();
  float s = rsqrtf((part[0] + part[1] + part[2] + part[3] + part[4] + part[5]) / DIM + 1e-5f);
  out[i] = {fastSilu(v.x * s * g.x), fastSilu(v.y * s * g.y), fastSilu(v.z * s * g.z), fastSilu(v.w * s * g.w)};
}
int main() {
  float *in = uniform<float>(ROWS * DIM, -2, 2), *gain = uniform<float>(DIM, 0.5f, 1.5f);
  float* out = zeros<float>(ROWS * DIM);
  normThreadPerRow<<<ceilDiv(ROWS, 64), 64>>>(in, gain, out);
  normBlockPerRow<false><<<ROWS, 128>>>(in, gain, out);
  normBlockPerRow<true><<<ROWS, 32>>>(in, gain, out);
  normWarpPerRow<double><<<ROWS / 8, 256>>>(in, gain, out);
  normWarpPerRow<float><<<60, 256>>>(in, gain, out);
  normRowInRegisters<<<ROWS, DIM / 4>>>((float4*)in, (float4*)gain, (float4*)out);
  return finish();
}
