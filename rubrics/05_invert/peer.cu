// The benchmark's peer: NPP, on three channels or on one that is three times as wide, whichever this GPU does faster.
#include <chrono>
#include <map>

#include "invert.h"
#include "npp_peer.h"

namespace {

template <typename Work>
auto time_of(Work work) {
  constexpr int kCalls = 20;
  work();
  checkCudaErrors(cudaDeviceSynchronize());
  const auto start = std::chrono::steady_clock::now();
  for (int call = 0; call < kCalls; ++call) work();
  checkCudaErrors(cudaDeviceSynchronize());
  return std::chrono::steady_clock::now() - start;
}

}  // namespace

void your_invert(const unsigned char* in, size_t in_step, unsigned char* out, size_t out_step, int rows, int cols,
                 int /*channels*/) {
  const auto from_step = static_cast<int>(in_step);
  const auto to_step = static_cast<int>(out_step);
  const auto as_three = [&] {
    check_npp(nppiNot_8u_C3R_Ctx(in, from_step, out, to_step, {cols, rows}, npp_context()));
  };
  const auto as_one = [&] {
    check_npp(nppiNot_8u_C1R_Ctx(in, from_step, out, to_step, {3 * cols, rows}, npp_context()));
  };
  static std::map<int, bool> is_one_faster;  // By the number of pixels.
  if (is_one_faster.count(rows * cols) == 0) is_one_faster[rows * cols] = time_of(as_one) < time_of(as_three);
  if (is_one_faster[rows * cols]) {
    as_one();
  } else {
    as_three();
  }
}
