// Reading a picture between its pixels, whose centres lie at whole numbers.
#pragma once

#include <cuda_runtime.h>

#include "capstone/journal.h"

namespace capstone {

__device__ inline float blend(float a, float b, float share) { return a + share * (b - a); }

/// Bilinear, with the picture's rim repeated outside it.
template <typename T>
__device__ float sample(const T* pixels, int rows, int cols, float2 at) {
  const float x = fminf(fmaxf(at.x, 0), cols - 1);
  const float y = fminf(fmaxf(at.y, 0), rows - 1);
  const int left = static_cast<int>(x);
  const int top = static_cast<int>(y);
  const int right = min(left + 1, cols - 1);
  const T* above = pixels + top * cols;
  const T* below = pixels + min(top + 1, rows - 1) * cols;
  return blend(blend(above[left], above[right], x - left), blend(below[left], below[right], x - left), y - top);
}

__device__ inline float sample(const Plane& plane, float2 at) {
  return sample(plane.d_pixels, plane.rows, plane.cols, at);
}

}  // namespace capstone
