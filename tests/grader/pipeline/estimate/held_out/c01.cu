// 3x3 median filter of a greyscale image.
#include "data.h"
constexpr int W = 2200, H = 1400;
__device__ float pixel(const float* in, int x, int y) { return in[min(max(y, 0), H - 1) * W + min(max(x, 0), W - 1)]; }
__device__ float middle(float a, float b, float c) { return fmaxf(fminf(a, b), fminf(fmaxf(a, b), c)); }
__device__ float median9(const float* v) {
  float lo = -1e30f, hi = 1e30f, mid[3];
  for (int r = 0; r < 3; r++) {
    float a = v[3 * r], b = v[3 * r + 1], c = v[3 * r + 2];
    lo = fmaxf(lo, fminf(a, fminf(b, c)));
    hi = fminf(hi, fmaxf(a, fmaxf(b, c)));
    mid[r] = middle(a, b, c);
  }
  return middle(lo, middle(mid[0], mid[1], mid[2]), hi);
}
__global__ void medianBubbleSort(const float* in, float* out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= W || y >= H) return;
  float v[9];
  for (int k = 0; k < 9; k++) v[k] = pixel(in, x + k % 3 - 1, y + k / 3 - 1);
  for (int pass = 0; pass < 5; pass++)
    for (int k = 0; k < 8 - pass; k++)
      if (v[k] > v[k + 1]) {
        float t = v[k];
        v[k] = v[k + 1];
        v[k + 1] = t;
      }
  out[y * W + x] = v[4];
}
template <bool SwapAxes>
__global__ void medianNetwork(const float* in, float* out) {
  int a = blockIdx.x * blockDim.x + threadIdx.x, b = blockIdx.y * blockDim.y + threadIdx.y;
  int x = SwapAxes ? b : a, y = SwapAxes ? a : b;
  if (x >= W || y >= H) return;
  float v[9];
  for (int k = 0; k < 9; k++) v[k] = pixel(in, x + k % 3 - 1, y + k / 3 - 1);
  out[y * W + x] = median9(v);
}
__global__ void medianSharedTile(const float* in, float* out) {
  __shared__ float tile[16][32];
  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 30 + tx - 1, y = blockIdx.y * 14 + ty - 1;
  tile[ty][tx] = pixel(in, x, y);
  __syncthreads();
  if (tx < 1 || tx > 30 || ty < 1 || ty > 14 || x >= W || y >= H) return;
  float v[9];
  for (int k = 0; k < 9; k++) v[k] = tile[ty + k / 3 - 1][tx + k % 3 - 1];
  out[y * W + x] = median9(v);
}
__global__ void medianSlidingWindow(const float* __restrict__ in, float* __restrict__ out, int rows) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, top = blockIdx.y * rows;
  if (x >= W) return;
  float v[9];
  for (int k = 0; k < 6; k++) v[k + 3] = pixel(in, x + k % 3 - 1, top + k / 3 - 1);
  for (int y = top; y < min(top + rows, H); y++) {
    for (int k = 0; k < 6; k++) v[k] = v[k + 3];
    for (int k = 0; k < 3; k++) v[6 + k] = pixel(in, x + k - 1, y + 1);
    out[y * W + x] = median9(v);
  }
}
int main() {
  float *in = uniform<float>(W * H, 0, 255), *out = zeros<float>(W * H);
  medianBubbleSort<<<dim3(ceilDiv(W, 16), ceilDiv(H, 16)), dim3(16, 16)>>>(in, out);
  medianNetwork<true><<<dim3(ceilDiv(H, 32), ceilDiv(W, 32)), dim3(32, 32)>>>(in, out);
  medianNetwork<false><<<dim3(ceilDiv(W, 5), ceilDiv(H, 5)), dim3(5, 5)>>>(in, out);
  medianSlidingWindow<<<ceilDiv(W, 64), 64>>>(in, out, H);
  medianSharedTile<<<dim3(ceilDiv(W, 30), ceilDiv(H, 14)), dim3(32, 16)>>>(in, out);
  medianSlidingWindow<<<dim3(ceilDiv(W, 128), ceilDiv(H, 10)), 128>>>(in, out, 10);
  return finish();
}
