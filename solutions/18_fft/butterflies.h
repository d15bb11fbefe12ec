// Short Fourier transforms that one thread does alone, in its registers. Every loop unrolls, so that each index and
// each factor is a constant: an array that is indexed at run time would have to live in memory.
#pragma once

#include <cuda_runtime.h>

constexpr int kMaxRadix = 16;

// Complex arithmetic: x is the real part and y the imaginary.
__device__ inline float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
__device__ inline float2 operator-(float2 a, float2 b) { return {a.x - b.x, a.y - b.y}; }
__device__ inline float2 operator*(float2 a, float2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }

// exp(-2 pi i k / n). With n a power of two, a float holds the angle exactly.
__device__ inline float2 root_of_unity(unsigned int k, int n) {
  float2 root;
  sincospif(k * (-2.0f / n), &root.y, &root.x);
  return root;
}

// z * root_of_unity(sixteenths, 16), for less than half a turn. No turn and a quarter turn cost nothing.
__device__ inline float2 turned(float2 z, int sixteenths) {
  constexpr float kCosine[] = {1.0f, 0.92387953f, 0.70710678f, 0.38268343f};
  if (sixteenths >= 4) z = {z.y, -z.x};
  const int rest = sixteenths % 4;
  return rest == 0 ? z : z * float2{kCosine[rest], -kCosine[4 - rest]};
}

// The forward transform of kRadix samples, as the lesson derives it: from those of the even and of the odd ones.
template <int kRadix>
__device__ inline void butterfly(float2 (&samples)[kRadix]) {
  static_assert(kRadix <= kMaxRadix, "turned() knows no finer angles.");
  if constexpr (kRadix > 1) {
    constexpr int kHalf = kRadix / 2;
    float2 even[kHalf];
    float2 odd[kHalf];
#pragma unroll
    for (int k = 0; k < kHalf; ++k) {
      even[k] = samples[2 * k];
      odd[k] = samples[2 * k + 1];
    }
    butterfly(even);
    butterfly(odd);
#pragma unroll
    for (int k = 0; k < kHalf; ++k) {
      const float2 twiddled = turned(odd[k], k * kMaxRadix / kRadix);
      samples[k] = even[k] + twiddled;
      samples[k + kHalf] = even[k] - twiddled;
    }
  }
}

// Multiplies sample k by root to the power of k. A product takes 4 instructions, far fewer than a sine and a cosine.
// It also multiplies the root's error by up to 15, but a stage of radix 16 has the tolerance of four of radix 2.
template <int kRadix>
__device__ inline void twiddle(float2 (&samples)[kRadix], float2 root) {
  float2 power = root;
#pragma unroll
  for (int k = 1; k < kRadix; ++k) {
    samples[k] = samples[k] * power;
    power = power * root;
  }
}
