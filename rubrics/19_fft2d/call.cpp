#include <cuda_runtime_api.h>

#include "emulator/include/cuda_emulator.h"
#include "grader/exercise/harness/harness.h"
#include "problem_sets/19_fft2d/fft2d.h"

namespace {

/// Kept from one call to the next, so that a benchmark does not time its allocation.
class Scratch {
 public:
  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { cudaFree(pointer_); }

  float2* of_size(size_t samples) {
    if (samples != samples_) {
      cudaFree(pointer_);
      cudaMalloc(&pointer_, samples * sizeof(float2));  // The harness reports a failure, after the call.
      samples_ = samples;
      if (cudaEmulatorNameBuffer != nullptr)
        cudaEmulatorNameBuffer(pointer_, samples * sizeof(float2), sizeof(float2), "d_scratch", true);
    }
    return static_cast<float2*>(pointer_);
  }

 private:
  void* pointer_ = nullptr;
  size_t samples_ = 0;
};

}  // namespace

void lab::call_entry_point(const std::vector<Argument>& arguments, const std::vector<double>& parameters) {
  static Scratch scratch;
  const Shape& shape = arguments[0].shape;
  const auto rows = static_cast<int>(shape.rows);
  const auto cols = static_cast<int>(shape.cols);
  float2* room = scratch.of_size(shape.cells());
  if (arguments.size() == 2) {
    your_fft2d(arguments[0].as<float2>(), arguments[1].as<float2>(), room, rows, cols, parameters[0] != 0);
  } else {
    your_fft_filter(arguments[0].as<float2>(), arguments[1].as<float>(), arguments[2].as<float2>(), room, rows, cols);
  }
}
