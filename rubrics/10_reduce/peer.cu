// The benchmark's peer: CUB, finding both ends in one pass.
#include <cfloat>
#include <cub/device/device_reduce.cuh>

#include "peer.h"
#include "reduce.h"

namespace {

struct alignas(8) Range {
  float least;
  float greatest;

  Range() = default;
  __host__ __device__ Range(float low, float high) : least(low), greatest(high) {}
  // NOLINTNEXTLINE(google-explicit-constructor): so CUB can take a plain pointer, which it reads in wide loads.
  __host__ __device__ Range(float value) : least(value), greatest(value) {}
};

struct Join {
  __host__ __device__ Range operator()(Range a, Range b) const {
    return {fminf(a.least, b.least), fmaxf(a.greatest, b.greatest)};
  }
};

}  // namespace

void your_reduce(const float* in, float* range, size_t n) {
  run_with_scratch([&](void* scratch, size_t& bytes) {
    return cub::DeviceReduce::Reduce(scratch, bytes, in, reinterpret_cast<Range*>(range), static_cast<int>(n), Join(),
                                     Range(FLT_MAX, -FLT_MAX));
  });
}
