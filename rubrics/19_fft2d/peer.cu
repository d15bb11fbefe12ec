// The benchmark's peer: cuFFT. The filter's multiply also does the inverse's division, which cuFFT leaves out.
#include <cufft.h>

#include <map>

#include "fft2d.h"
#include "peer.h"

namespace {

void transform(const float2* in, float2* out, int rows, int cols, int direction) {
  static std::map<std::pair<int, int>, cufftHandle> plans;
  const auto [plan, is_new] = plans.try_emplace({rows, cols});
  if (is_new) check_status(cufftPlan2d(&plan->second, rows, cols, CUFFT_C2C), "cuFFT");
  check_status(cufftExecC2C(plan->second, const_cast<float2*>(in), out, direction), "cuFFT");
}

/// Two frequencies for each thread, so that it loads 16 bytes at once.
__global__ void multiply(float4* spectrum, const float2* gains, unsigned int pairs, float scale) {
  const unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= pairs) return;
  const float4 pair = spectrum[i];
  const float2 gain = {gains[i].x * scale, gains[i].y * scale};
  spectrum[i] = {pair.x * gain.x, pair.y * gain.x, pair.z * gain.y, pair.w * gain.y};
}

}  // namespace

void your_fft2d(const float2* in, float2* out, float2* /*scratch*/, int rows, int cols, bool /*inverse*/) {
  transform(in, out, rows, cols, CUFFT_FORWARD);
}

void your_fft_filter(const float2* in, const float* gain, float2* out, float2* /*scratch*/, int rows, int cols) {
  const int pairs = rows * cols / 2;
  transform(in, out, rows, cols, CUFFT_FORWARD);
  multiply<<<(pairs + 255) / 256, 256>>>(reinterpret_cast<float4*>(out), reinterpret_cast<const float2*>(gain), pairs,
                                         0.5F / static_cast<float>(pairs));
  transform(out, out, rows, cols, CUFFT_INVERSE);
}
