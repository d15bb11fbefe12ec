// Work that the lanes of a warp share.
#pragma once

#include <cuda_runtime.h>

namespace capstone {

inline constexpr int kWarp = 32;

/// Every lane gets the sum.
template <typename T>
__device__ T warp_sum(T value) {
  for (int half = kWarp / 2; half > 0; half /= 2) value += __shfl_xor_sync(~0u, value, half);
  return value;
}

}  // namespace capstone
