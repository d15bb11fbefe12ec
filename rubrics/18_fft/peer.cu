// The benchmark's peer: cuFFT, forward.
#include <cufft.h>

#include <map>

#include "fft.h"
#include "peer.h"

void your_fft(const float2* in, float2* out, int length, int rows, bool /*inverse*/) {
  static std::map<std::pair<int, int>, cufftHandle> plans;
  const auto [plan, is_new] = plans.try_emplace({length, rows});
  if (is_new) check_status(cufftPlan1d(&plan->second, length, CUFFT_C2C, rows), "cuFFT");
  check_status(cufftExecC2C(plan->second, const_cast<float2*>(in), out, CUFFT_FORWARD), "cuFFT");
}
