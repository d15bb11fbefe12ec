// The benchmark's peer: the textbook's kernel, a thread for each pixel in blocks of 16 x 16.
#include <algorithm>

#include "julia.h"

namespace {

__global__ void count_steps(unsigned char* steps, int rows, int cols, float2 c, float2 corner, float pixel) {
  const auto col = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const auto row = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
  if (row >= rows || col >= cols) return;
  float re = corner.x + pixel * static_cast<float>(col);
  float im = corner.y - pixel * static_cast<float>(row);
  int count = 1;
  for (; count < 200; ++count) {
    const float next = re * re - im * im + c.x;
    im = 2 * re * im + c.y;
    re = next;
    if (re * re + im * im > 1000) break;
  }
  steps[row * cols + col] = count;
}

}  // namespace

void your_julia(unsigned char* steps, int rows, int cols, float2 c, float2 centre, float scale) {
  const float half = scale / static_cast<float>(std::max(rows, cols));
  const float2 corner = {centre.x - half * static_cast<float>(cols - 1),
                         centre.y + half * static_cast<float>(rows - 1)};
  count_steps<<<dim3((cols + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(steps, rows, cols, c, corner, 2 * half);
}
