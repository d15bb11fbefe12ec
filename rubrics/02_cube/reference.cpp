#include "cube.h"

void your_cube(const float* in, float* out, size_t n) {
  for (size_t i = 0; i < n; ++i) out[i] = static_cast<double>(in[i]) * in[i] * in[i];
}
