// Seeded inputs and error checking shared by the programs.
#pragma once
#include <cuda_runtime.h>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>
inline uint32_t nextRandom() {
  static uint32_t s = 0x6b43a9b5u;
  s ^= s << 13;
  s ^= s >> 17;
  s ^= s << 5;
  return s;
}
inline float nextUnit() { return (nextRandom() >> 8) / 16777216.f; }  // in [0, 1)
inline void check(cudaError_t e) {
  if (e != cudaSuccess) {
    fprintf(stderr, "%s\n", cudaGetErrorString(e));
    exit(1);
  }
}
template <class T>
T* toDevice(const std::vector<T>& host) {
  T* p = nullptr;
  check(cudaMalloc(&p, host.size() * sizeof(T)));
  check(cudaMemcpy(p, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
  return p;
}
template <class T>
T* zeros(size_t n) {
  return toDevice(std::vector<T>(n));
}
template <class T>
T* uniform(size_t n, float lo, float hi) {
  std::vector<T> host(n);
  for (T& v : host) v = T(lo + (hi - lo) * nextUnit());
  return toDevice(host);
}
constexpr int ceilDiv(int a, int b) { return (a + b - 1) / b; }
inline int finish() {
  cudaError_t launch = cudaGetLastError(), run = cudaDeviceSynchronize();
  cudaError_t e = launch != cudaSuccess ? launch : run;
  if (e != cudaSuccess) fprintf(stderr, "%s\n", cudaGetErrorString(e));
  return e != cudaSuccess;
}
