// Seeded host-made inputs and the final error check.
#pragma once
#include <cuda_runtime.h>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>
inline uint32_t nextRandom() {
  static uint32_t state = 0x2f6b91d3u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}
inline double nextUnit() { return (nextRandom() >> 8) / 16777216.0; }
inline int divUp(int a, int b) { return (a + b - 1) / b; }
inline void check(cudaError_t error) {
  if (error != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
    std::exit(1);
  }
}
template <class T>
T* upload(const std::vector<T>& host) {
  T* device = nullptr;
  check(cudaMalloc(&device, host.size() * sizeof(T)));
  check(cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}
template <class T>
T* zeros(size_t n) {
  return upload(std::vector<T>(n));
}
// Values between lo and hi; for integer types with lo >= 0, hi is excluded.
template <class T>
T* uniform(size_t n, double lo, double hi) {
  std::vector<T> host(n);
  for (T& value : host) value = static_cast<T>(lo + (hi - lo) * nextUnit());
  return upload(host);
}
inline int finish() {
  cudaError_t error = cudaGetLastError();
  if (error == cudaSuccess) error = cudaDeviceSynchronize();
  if (error != cudaSuccess) std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  return error != cudaSuccess;
}
