// One pass over a picture: each row, or each column, is read once, transformed and written once.
#pragma once

#include "stages.h"
#include "utils.h"

constexpr int kMaxLength = 4096;  // Four columns of any more would not fit one block.

// A picture is stored in tiles, each one sector wide and as high as this says. Tiles one row high are the usual order.
enum class Layout : int { kPlain = 1, kTiled = 4 };

// `in` and `out` may be one buffer in one layout: a line is read whole before any of it is written.
struct Pass {
  const float2* in;
  Layout in_layout;
  float2* out;
  Layout out_layout;
  int rows;
  int cols;
  bool inverse = false;
  const float* gain = nullptr;  // Makes a pass down the columns a filter. In the plain layout.
};

// Where a thread's samples lie in global memory. They are evenly spaced in either layout.
struct Places {
  int first;
  int stride;
  __device__ int operator[](int k) const { return first + k * stride; }
};

template <typename T>
__device__ inline Places places_in(Layout layout, int cols, int line) {
  const auto index = [&](unsigned int row, unsigned int col) -> int {
    const auto height = static_cast<int>(layout);
    const int down = row & (height - 1);  // Within the tile.
    const int across = col % kSamplesPerSector;
    return (row - down) * cols + (col - across) * height + down * kSamplesPerSector + across;
  };
  return T::kAcross ? Places{index(line, T::member()), index(0, T::kMembers)}
                    : Places{index(T::member(), line), index(T::kMembers, 0)};
}

// The inverse transform is the forward one of the conjugates, conjugated and divided by the length. So one body serves
// both directions. A filter goes forward, applies the gain and comes back, all without leaving the registers.
template <typename T>
__global__ void __launch_bounds__(T::kThreads, T::kResidentBlocks) transform_lines(Pass pass) {
  const int line = blockIdx.x * T::kLines + T::line();
  // A team past the last line transforms zeros. It may not leave, because the others would miss it at their barriers.
  const bool exists = line < (T::kAcross ? pass.rows : pass.cols);

  float2 held[T::kHeld] = {};
  if (exists) {
    const Places from = places_in<T>(pass.in_layout, pass.cols, line);
#pragma unroll
    for (int k = 0; k < T::kHeld; ++k) held[k] = pass.in[from[k]];
  }
  const float sign = pass.inverse ? -1.0f : 1.0f;
#pragma unroll
  for (int k = 0; k < T::kHeld; ++k) held[k].y *= sign;
  transform<T>(held);

  const bool filters = !T::kAcross && pass.gain != nullptr;
  if (filters) {
    const Places at = places_in<T>(Layout::kPlain, pass.cols, line);
#pragma unroll
    for (int k = 0; k < T::kHeld; ++k) {
      const float gain = exists ? pass.gain[at[k]] : 0.0f;
      held[k] = {gain * held[k].x, -gain * held[k].y};
    }
    transform<T>(held);
  }

  if (exists) {
    const float2 scale = filters || pass.inverse ? float2{1.0f / T::kLength, -1.0f / T::kLength} : float2{1.0f, 1.0f};
    const Places to = places_in<T>(pass.out_layout, pass.cols, line);
#pragma unroll
    for (int k = 0; k < T::kHeld; ++k) pass.out[to[k]] = {scale.x * held[k].x, scale.y * held[k].y};
  }
}

// Each length has a kernel of its own. This finds it, from the longest down.
template <Along kAlong, int kLength = kMaxLength>
void launch(const Pass& pass) {
  using T = Team<kLength, kAlong>;
  if constexpr (kLength > 2) {
    if ((T::kAcross ? pass.cols : pass.rows) < kLength) return launch<kAlong, kLength / 2>(pass);
  }
  const auto kernel = transform_lines<T>;
  if (T::kSharedBytes > 48 * 1024) {  // More than this must be asked for.
    checkCudaErrors(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, T::kSharedBytes));
  }
  const int lines = T::kAcross ? pass.rows : pass.cols;
  kernel<<<(lines + T::kLines - 1) / T::kLines, T::kThreads, T::kSharedBytes>>>(pass);
  checkCudaErrors(cudaGetLastError());
}
