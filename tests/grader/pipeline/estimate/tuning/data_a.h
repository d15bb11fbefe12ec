// Seeded inputs, made on the host and copied to the device.
#pragma once
#include <cuda_runtime.h>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline uint32_t nextRandom() {
  static uint32_t state = 2463534242u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}
inline float uniform(float lo, float hi) { return lo + (hi - lo) * (nextRandom() >> 8) / 16777216.0f; }
inline int blocksFor(int n, int perBlock) { return (n + perBlock - 1) / perBlock; }
inline dim3 gridFor(int w, int h, dim3 block) { return dim3(blocksFor(w, block.x), blocksFor(h, block.y)); }

inline void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
  std::exit(1);
}
template <class T, class Make>
T* deviceArray(size_t n, Make make) {
  std::vector<T> host(n);
  for (T& value : host) value = make();
  T* device = nullptr;
  check(cudaMalloc(&device, n * sizeof(T)));
  check(cudaMemcpy(device, host.data(), n * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}
template <class T>
T* zeros(size_t n) {
  return deviceArray<T>(n, [] { return T{}; });
}
inline float* randomFloats(size_t n) {
  return deviceArray<float>(n, [] { return uniform(-1, 1); });
}
inline unsigned* randomWords(size_t n) { return deviceArray<unsigned>(n, nextRandom); }
inline int* randomBelow(size_t n, int bound) {
  return deviceArray<int>(n, [=] { return int(nextRandom() % bound); });
}

inline int finish() {
  cudaError_t error = cudaGetLastError();
  if (error == cudaSuccess) error = cudaDeviceSynchronize();
  if (error != cudaSuccess) std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
  return error != cudaSuccess;
}
