// Rotate a large single-channel image by a quarter turn.
#include "data_b.h"
constexpr int W = 5760, H = 3840;  // the output is H wide and W high
__global__ void rotateScatter(const float* in, float* out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  if (x < W) out[x * H + H - 1 - y] = in[y * W + x];
}
__global__ void rotateGather(const float* in, float* out) {
  int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  out[row * H + column] = in[(H - 1 - column) * W + row];
}
__global__ void rotateThreadPerRow(const float* in, float* out) {
  int y = blockIdx.x * blockDim.x + threadIdx.x;
  for (int x = 0; x < W; x++) out[x * H + H - 1 - y] = in[y * W + x];
}
template <int TILE, int PAD, int ROWS>
__global__ void rotateTiled(const float* in, float* out) {
  __shared__ float tile[TILE][TILE + PAD];
  int x0 = blockIdx.x * TILE, y0 = blockIdx.y * TILE, t = threadIdx.x;
#pragma unroll
  for (int r = 0; r < TILE; r += ROWS) tile[r + threadIdx.y][t] = in[(y0 + r + threadIdx.y) * W + x0 + t];
  __syncthreads();
#pragma unroll
  for (int r = 0; r < TILE; r += ROWS)
    out[(x0 + r + threadIdx.y) * H + H - TILE - y0 + t] = tile[TILE - 1 - t][r + threadIdx.y];
}
int main() {
  float *in = uniform<float>(W * H, 0, 1), *out = zeros<float>(W * H);
  rotateThreadPerRow<<<H / 32, 32>>>(in, out);
  rotateScatter<<<dim3(divUp(W, 250), H), 250>>>(in, out);
  rotateGather<<<dim3(H / 16, W / 12), dim3(16, 12)>>>(in, out);
  rotateTiled<32, 0, 16><<<dim3(W / 32, H / 32), dim3(32, 16)>>>(in, out);
  rotateTiled<64, 1, 4><<<dim3(W / 64, H / 64), dim3(64, 4)>>>(in, out);
  return finish();
}
