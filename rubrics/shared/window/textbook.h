// The window as it is often first written: a grid-stride loop, in a grid of one fixed size.
#pragma once

#include <cstddef>

namespace textbook {

static __global__ void apply_window(const unsigned short* values, unsigned int* argb, unsigned int count, float low,
                                    float gain) {
  for (unsigned int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    const float level = fminf(fmaxf((static_cast<float>(values[i]) - low) * gain, 0.0F), 255.0F);
    argb[i] = 0xFF000000U | 0x010101U * static_cast<unsigned int>(level);
  }
}

inline void window(const unsigned short* values, unsigned int* argb, size_t count, int low, int high) {
  const float gain = high > low ? 255.0F / static_cast<float>(high - low) : 0.0F;
  apply_window<<<256, 256>>>(values, argb, count, static_cast<float>(low), gain);
}

}  // namespace textbook
