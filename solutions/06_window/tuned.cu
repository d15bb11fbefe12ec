// Exercise 06, as fast as we can make it. README.md in this folder tells how it got here.
//
// The bound: each pixel is 2 bytes read and 4 written, so memory sets the pace, as long as the arithmetic between the
// two is short enough to hide behind them.
//
// The ideas:
//   1. A thread takes a quad of pixels, with one 8-byte load and one 16-byte store. A warp's store is then one unbroken
//      run of 512 bytes, which matters more than its load: two thirds of the traffic is written.
//   2. No division. A GPU has no instruction for it, and every pixel has the same divisor, so the host turns that into
//      a factor once. The levels stay exact.
#include <cstdint>

#include "utils.h"
#include "window.h"

namespace {

constexpr unsigned int kThreads = 256;

struct Window {
  int low;
  int high;
  uint64_t gain;  // Levels for each step of the value, with 32 bits after the point.

  __device__ uint32_t argb(int value) const {
    const uint32_t above_low = min(max(value, low), high) - low;
    const uint32_t level = (above_low * gain) >> 32;
    return 0xFF000000 + level * 0x010101;
  }
};

// Rounding the gain up adds less than width / 2^32 to a level. An exact level that is not whole is at least 1 / width
// short of the next, and that is more, because width is below 2^16. So no level's whole part changes.
Window make_window(int low, int high) {
  const uint64_t width = high - low;
  return {low, high, width == 0 ? 0 : ((uint64_t{255} << 32) + width - 1) / width};
}

// `values` must be aligned to 8 bytes and `argb` to 16.
__global__ void window_quads(const uint16_t* __restrict__ values, uint32_t* __restrict__ argb, unsigned int count,
                             Window window) {
  const unsigned int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < count / 4) {
    const ushort4 quad = reinterpret_cast<const ushort4*>(values)[i];
    reinterpret_cast<uint4*>(argb)[i] = {window.argb(quad.x), window.argb(quad.y), window.argb(quad.z),
                                         window.argb(quad.w)};
  }
  // The grid's first threads also take the last pixels, which fill no quad.
  if (i < count % 4) argb[count - 1 - i] = window.argb(values[count - 1 - i]);
}

// For a part of a picture that starts where a wide access may not.
__global__ void window_pixels(const uint16_t* __restrict__ values, uint32_t* __restrict__ argb, unsigned int count,
                              Window window) {
  const unsigned int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < count) argb[i] = window.argb(values[i]);
}

}  // namespace

void your_window(const unsigned short* d_values, unsigned int* d_argb, size_t count, unsigned short low,
                 unsigned short high) {
  const Window window = make_window(low, high);
  if (reinterpret_cast<uintptr_t>(d_values) % sizeof(ushort4) == 0 &&
      reinterpret_cast<uintptr_t>(d_argb) % sizeof(uint4) == 0) {
    window_quads<<<(count - 1) / (4 * kThreads) + 1, kThreads>>>(d_values, d_argb, count, window);
  } else {
    window_pixels<<<(count - 1) / kThreads + 1, kThreads>>>(d_values, d_argb, count, window);
  }
  checkCudaErrors(cudaGetLastError());
}
