// The units of one multiprocessor: how often each takes an instruction, and how long the result takes.
#include <mma.h>

#include "timing.h"

namespace {

constexpr int kSteps = 2048;
constexpr unsigned kWords = 2048;

/// The compiler does not know that `zero`, and all of `words` and `texture`, are zeros.
struct Inputs {
  int steps;
  unsigned zero;
  unsigned* words;
  cudaTextureObject_t texture;
};

__constant__ unsigned constants[4 * kWords];

/// Each step needs the last one of its chain. One chain in one warp shows the latency; many show the rate.
template <int kChains, class T, class Step>
__global__ void repeat(Inputs in, Step step) {
  __shared__ unsigned shared[kWords];
  for (unsigned i = threadIdx.x; i < kWords; i += blockDim.x) shared[i] = in.zero;
  __syncthreads();
  T values[kChains];
  for (int chain = 0; chain < kChains; ++chain) values[chain] = static_cast<T>(in.zero * (threadIdx.x + chain));
#pragma unroll 16
  for (int i = 0; i < in.steps; ++i) {
    for (T& value : values) value = step(value, in, shared);
  }
  for (const T value : values) {
    if (value == static_cast<T>(12345)) in.words[0] = 1;
  }
}

__global__ void multiply_tiles(Inputs in) {
#if __CUDA_ARCH__ >= 700
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(a, __uint2half_rn(in.zero));
  fill_fragment(b, __uint2half_rn(in.zero));
  fill_fragment(sum, 0);
  for (int i = 0; i < in.steps; ++i) mma_sync(sum, a, b, sum);
  if (sum.x[0] + sum.x[7] == 1) in.words[0] = 1;
#endif
}

class Bench {
 public:
  explicit Bench(const Gpu& gpu) : gpu_(gpu) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {words_.get(), cudaCreateChannelDesc<float>(), 128, kWords / 128, 128 * sizeof(float)};
    cudaTextureDesc description{};
    description.filterMode = cudaFilterModeLinear;
    check(cudaCreateTextureObject(&texture_, &resource, &description, nullptr));
  }

  template <class T, class Step>
  [[nodiscard]] double interval(Step step) const {
    return cycles([&](Inputs in) { repeat<4, T><<<gpu_.full_grid(), 256>>>(in, step); }) / 4 / warps();
  }

  [[nodiscard]] double tensor_interval() const {
    return cycles([&](Inputs in) { multiply_tiles<<<gpu_.full_grid(), 256>>>(in); }) / warps();
  }

  template <class T, class Step>
  [[nodiscard]] double latency(Step step, unsigned threads = kWarpSize) const {
    return cycles([&](Inputs in) { repeat<1, T><<<1, threads>>>(in, step); });
  }

 private:
  [[nodiscard]] double warps() const { return 1.0 * gpu_.maxThreadsPerMultiProcessor / kWarpSize; }

  /// For each step. The difference between two lengths leaves out the cost of the launch.
  template <class Launch>
  [[nodiscard]] double cycles(const Launch& launch) const {
    const auto time = [&](int steps) {
      return microseconds(2, [&] { launch(Inputs{steps, 0, words_.get(), texture_}); });
    };
    return (time(3 * kSteps) - time(kSteps)) * gpu_.clock_mhz / (2 * kSteps);
  }

  const Gpu& gpu_;
  Buffer<unsigned> words_ = zeros<unsigned>(kWords);
  cudaTextureObject_t texture_ = 0;
};

__device__ unsigned lane() { return threadIdx.x % kWarpSize; }

}  // namespace

void measure_multiprocessor(const Gpu& gpu) {
  const Bench bench(gpu);
  const auto fma = [] __device__(float x, Inputs in, unsigned*) { return fmaf(x, x, __uint_as_float(in.zero)); };
  const auto shift = [] __device__(unsigned x, Inputs in, unsigned*) { return __funnelshift_l(x, x, in.zero); };
  const auto multiply = [] __device__(unsigned x, Inputs in, unsigned*) { return x * x + in.zero; };
  const auto in_double = [] __device__(double x, Inputs, unsigned*) { return x * x + x; };
  const auto special = [] __device__(float x, Inputs, unsigned*) {
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
  };
  const auto shuffle = [] __device__(unsigned x, Inputs, unsigned*) { return __shfl_xor_sync(~0U, x, 1); };
  const auto load_shared = [] __device__(unsigned x, Inputs, unsigned* shared) { return shared[x + lane()]; };
  const auto load_line = [] __device__(unsigned x, Inputs in, unsigned*) { return __ldg(&in.words[x + lane()]); };
  const auto load_lines = [] __device__(unsigned x, Inputs in, unsigned*) { return __ldg(&in.words[x + 33 * lane()]); };
  const auto load_constant = [] __device__(unsigned x, Inputs, unsigned*) { return constants[x]; };
  const auto load_constants = [] __device__(unsigned x, Inputs, unsigned*) { return constants[x + lane()]; };
  const auto load_far_constants = [] __device__(unsigned x, Inputs, unsigned*) {
    return x + 1 + constants[scrambled(x * 1024 + threadIdx.x) % (4 * kWords)];
  };
  const auto fetch = [] __device__(float x, Inputs in, unsigned*) {
    return tex2D<float>(in.texture, x + static_cast<float>(lane()), 1);
  };
  const auto add_shared = [] __device__(unsigned x, Inputs in, unsigned* shared) {
    return atomicAdd(&shared[x + lane()], in.zero);
  };
  const auto add_shared_float = [] __device__(float x, Inputs, unsigned* shared) {
    return atomicAdd(reinterpret_cast<float*>(&shared[threadIdx.x]), x);
  };
  const auto barrier = [] __device__(unsigned x, Inputs, unsigned*) {
    __syncthreads();
    return x;
  };

  heading("interval", "The cycles for which one warp's instruction occupies a unit of a busy multiprocessor.");
  figure("float32", bench.interval<float>(fma), "a float multiply-add");
  figure("integer", bench.interval<unsigned>(shift), "a shift, a comparison or a logical operation");
  figure("multiply", bench.interval<unsigned>(multiply), "an integer multiply-add");
  figure("float64", bench.interval<double>(in_double), "a double multiply-add");
  figure("special", bench.interval<float>(special), "a special function or a conversion");
  figure("tensor", bench.tensor_interval(), "a product of 16 x 16 x 16 halves");
  figure("shuffle", bench.interval<unsigned>(shuffle), "a shuffle");
  figure("shared", bench.interval<unsigned>(load_shared), "one pass through the 32 banks");
  figure("l1_line", bench.interval<unsigned>(load_lines) / kWarpSize, "each 128-byte line of a global load");
  figure("constant", bench.interval<unsigned>(load_constants) / kWarpSize, "each address in constant memory");
  figure("large_constant", bench.interval<unsigned>(load_far_constants) / kWarpSize, "the same, in a table of 32 KB");
  figure("texture", bench.interval<float>(fetch), "a texture fetch");
  figure("shared_atomic", bench.interval<unsigned>(add_shared), "one pass of an integer atomic in shared memory");
  figure("shared_float_atomic", bench.interval<float>(add_shared_float), "the same for floats, which is a loop");

  heading("latency", "The cycles until a result can be used.");
  figure("arithmetic", bench.latency<float>(fma), "a float or an integer instruction");
  figure("float64", bench.latency<double>(in_double), "a double multiply-add");
  figure("special", bench.latency<float>(special), "a special function or a conversion");
  figure("shared", bench.latency<unsigned>(load_shared), "a load from shared memory, or a shuffle");
  figure("constant", bench.latency<unsigned>(load_constant), "a load from constant memory");
  figure("texture", bench.latency<float>(fetch), "a texture fetch that hits in L1");
  figure("barrier", bench.latency<unsigned>(barrier, 256), "__syncthreads() in a block of 256 threads");
  figure("l1", bench.latency<unsigned>(load_line), "a global load that hits in L1");
}
