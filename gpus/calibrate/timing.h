// What the micro-benchmarks share: buffers, a stopwatch, and the lines of the file that they print.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memory>

constexpr unsigned kWarpSize = 32;
constexpr size_t kMegabyte = size_t{1} << 20;

inline void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  (void)std::fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(error));
  std::exit(EXIT_FAILURE);
}

struct Gpu : cudaDeviceProp {
  double clock_mhz = 0;

  /// Blocks of 256 threads that fill it exactly.
  [[nodiscard]] int full_grid() const { return multiProcessorCount * (maxThreadsPerMultiProcessor / 256); }
};

template <class T>
using Buffer = std::unique_ptr<T, cudaError_t (*)(void*)>;

template <class T>
Buffer<T> zeros(size_t count) {
  T* values = nullptr;
  check(cudaMalloc(&values, count * sizeof(T)));
  check(cudaMemset(values, 0, count * sizeof(T)));
  return {values, cudaFree};
}

/// The median of five runs, each of which repeats `work` and then waits for the device. The result is for one repeat.
template <class Work>
double microseconds(int repeats, const Work& work) {
  std::array<double, 6> runs{};
  for (double& run : runs) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < repeats; ++i) work();
    check(cudaDeviceSynchronize());
    run = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / repeats;
  }
  check(cudaGetLastError());
  std::sort(runs.begin() + 1, runs.end());  // The first run only warms up.
  return runs[3];
}

/// Numbers that look random, from one that counts.
__device__ inline unsigned scrambled(unsigned number) {
  number *= 0x9E3779B1;
  number ^= number >> 15;
  number *= 0x85EBCA6B;
  return number ^ number >> 13;
}

__device__ inline unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

inline void heading(const char* table, const char* meaning) { std::printf("\n# %s\n[%s]\n", meaning, table); }
inline void figure(const char* key, double value, const char* meaning) {
  std::printf("%s = %.*f  # %s\n", key, value < 10 ? 2 : value < 100 ? 1 : 0, value, meaning);
}

double measure_clock_mhz();
/// These three each go on where the one before has stopped.
void measure_multiprocessor(const Gpu& gpu);
void measure_memory(const Gpu& gpu);
void measure_host();
