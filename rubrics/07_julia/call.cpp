#include <cuda_runtime_api.h>

#include <algorithm>
#include <chrono>

#include "emulator/include/cuda_emulator.h"
#include "grader/exercise/harness/harness.h"
#include "problem_sets/07_julia/julia.h"

namespace {

/// The best of three. An error stays behind for the harness to find.
template <typename Action>
double seconds_of(Action action) {
  using Clock = std::chrono::steady_clock;
  Clock::duration best = Clock::duration::max();
  for (int round = 0; round < 3; ++round) {
    cudaDeviceSynchronize();
    const Clock::time_point start = Clock::now();
    action();
    cudaDeviceSynchronize();
    best = std::min(best, Clock::now() - start);
  }
  return std::chrono::duration<double>(best).count();
}

}  // namespace

// The parameters are c, the centre, the scale, and whether to time the answer.
void lab::call_entry_point(const std::vector<Argument>& arguments, const std::vector<double>& parameters) {
  const Argument& steps = arguments[0];
  const auto number = [&](size_t index) { return static_cast<float>(parameters[index]); };
  const auto call = [&] {
    your_julia(steps.as<unsigned char>(), static_cast<int>(steps.shape.rows), static_cast<int>(steps.shape.cols),
               {number(0), number(1)}, {number(2), number(3)}, number(4));
  };
  call();
  const bool is_emulated = cudaEmulatorNameBuffer != nullptr;
  if (parameters[5] == 0 || is_emulated) return;

  // The first call also loaded the kernel's code, so it is not the one to time.
  record_lap(seconds_of(call));
  std::vector<unsigned char> host(steps.shape.cells());
  record_lap(seconds_of([&] { cudaMemcpy(host.data(), steps.pointer, host.size(), cudaMemcpyDeviceToHost); }));
}
