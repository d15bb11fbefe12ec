// One sweep of a 2D 5-point stencil over the interior of a grid.
#include "data_a.h"

constexpr int TILE = 32, STRIP = 16;

__device__ void relax(const float* in, float* out, int x, int y, int w, int h) {
  if (x < 1 || y < 1 || x >= w - 1 || y >= h - 1) return;
  int i = y * w + x;
  out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - w] + in[i + w]);
}
__global__ void stencilThreadPerRow(const float* in, float* out, int w, int h) {
  for (int x = 1; x < w - 1; x++) relax(in, out, x, blockIdx.x * blockDim.x + threadIdx.x, w, h);
}
__global__ void stencilSwappedAxes(const float* in, float* out, int w, int h) {
  relax(in, out, blockIdx.y * blockDim.y + threadIdx.y, blockIdx.x * blockDim.x + threadIdx.x, w, h);
}
__global__ void stencilPlain(const float* in, float* out, int w, int h) {
  relax(in, out, blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y, w, h);
}
__global__ void stencilSharedTile(const float* in, float* out, int w, int h) {
  __shared__ float tile[TILE][TILE];  // includes the halo, so neighbouring tiles overlap
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * (TILE - 2) + tx, y = blockIdx.y * (TILE - 2) + ty;
  tile[ty][tx] = x < w && y < h ? in[y * w + x] : 0.0f;
  __syncthreads();
  if (tx < 1 || ty < 1 || tx == TILE - 1 || ty == TILE - 1 || x >= w - 1 || y >= h - 1) return;
  out[y * w + x] = 0.2f * (tile[ty][tx] + tile[ty][tx - 1] + tile[ty][tx + 1] + tile[ty - 1][tx] + tile[ty + 1][tx]);
}
__global__ void stencilRegisterStrip(const float* __restrict__ in, float* __restrict__ out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, top = 1 + blockIdx.y * STRIP;
  if (x < 1 || x >= w - 1) return;
  float above = in[(top - 1) * w + x], centre = in[top * w + x];
  for (int y = top; y < min(top + STRIP, h - 1); y++) {
    int i = y * w + x;
    float below = in[i + w];
    out[i] = 0.2f * (centre + in[i - 1] + in[i + 1] + above + below);
    above = centre;
    centre = below;
  }
}

int main() {
  const int w = 3001, h = 3500;
  float *in = randomFloats(w * h), *out = zeros<float>(w * h);
  const dim3 square(16, 16), wide(64, 4);
  stencilThreadPerRow<<<blocksFor(h, 32), 32>>>(in, out, w, h);
  stencilSwappedAxes<<<gridFor(h, w, square), square>>>(in, out, w, h);
  stencilPlain<<<gridFor(w, h, wide), wide>>>(in, out, w, h);
  stencilSharedTile<<<gridFor(w - 2, h - 2, dim3(TILE - 2, TILE - 2)), dim3(TILE, TILE)>>>(in, out, w, h);
  stencilRegisterStrip<<<gridFor(w, h - 2, dim3(128, STRIP)), 128>>>(in, out, w, h);
  return finish();
}
