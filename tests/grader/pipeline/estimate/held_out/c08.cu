// Low-pass filter a signal with 32 taps and keep every eighth sample.
#include "data.h"
constexpr int TAPS = 32, STEP = 8, OUT = 3072000, IN = OUT * STEP + TAPS;
__constant__ float weight[TAPS];
__global__ void decimateGlobalTaps(const float* in, const float* taps, float* out, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= OUT) return;
  out[i] = 0;
  for (int k = 0; k < count; k++) out[i] += taps[k] * in[i * STEP + k];
}
__global__ void decimateThreadChunks(const float* in, float* out, int chunk) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * chunk;
  for (int i = first; i < min(first + chunk, OUT); i++) {
    float sum = 0;
    for (int k = 0; k < TAPS; k++) sum += weight[k] * in[i * STEP + k];
    out[i] = sum;
  }
}
template <int Threads, int Pad>
__global__ void decimateShared(const float* in, float* out) {
  constexpr int SPAN = Threads * STEP + TAPS;
  __shared__ float window[SPAN + Pad * SPAN / STEP];
  int t = threadIdx.x, first = blockIdx.x * Threads;
  for (int k = t; k < SPAN; k += Threads) window[k + Pad * (k / STEP)] = in[first * STEP + k];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < TAPS; k++) sum += weight[k] * window[t * (STEP + Pad) + k + Pad * (k / STEP)];
  out[first + t] = sum;
}
__global__ void decimateVectorLoads(const float4* __restrict__ in, float* __restrict__ out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= OUT) return;
  float sum = 0;
  for (int k = 0; k < TAPS; k += 4) {
    float4 v = in[i * (STEP / 4) + k / 4];
    sum += v.x * weight[k] + v.y * weight[k + 1] + v.z * weight[k + 2] + v.w * weight[k + 3];
  }
  out[i] = sum;
}
int main() {
  static_assert(OUT % 1024 == 0 && OUT % 192 == 0, "tiles must divide the output");
  float *in = uniform<float>(IN, -1, 1), *taps = uniform<float>(TAPS, 0, 0.06f), *out = zeros<float>(OUT);
  check(cudaMemcpyToSymbol(weight, taps, TAPS * sizeof(float), 0, cudaMemcpyDeviceToDevice));
  decimateGlobalTaps<<<ceilDiv(OUT, 256), 256>>>(in, taps, out, TAPS);
  decimateThreadChunks<<<240, 128>>>(in, out, ceilDiv(OUT, 240 * 128));
  decimateShared<1024, 0><<<OUT / 1024, 1024>>>(in, out);
  decimateShared<192, 1><<<OUT / 192, 192>>>(in, out);
  decimateVectorLoads<<<ceilDiv(OUT, 24), 24>>>((float4*)in, out);
  decimateVectorLoads<<<ceilDiv(OUT, 256), 256>>>((float4*)in, out);
  return finish();
}
