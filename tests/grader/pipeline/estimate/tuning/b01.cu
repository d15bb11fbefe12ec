// Sobel edge magnitude of an 8-bit image.
#include "data_b.h"
constexpr int W = 3000, H = 1900;
using Pixel = unsigned char;
template <class Real>
__device__ Pixel sobelAt(const Pixel* p, int pitch) {
  int gx = p[1 - pitch] + 2 * p[1] + p[1 + pitch] - p[-1 - pitch] - 2 * p[-1] - p[pitch - 1];
  int gy = p[pitch - 1] + 2 * p[pitch] + p[pitch + 1] - p[-pitch - 1] - 2 * p[-pitch] - p[1 - pitch];
  return min(255, int(sqrt(Real(gx * gx + gy * gy))));
}
__device__ bool interior(int x, int y) { return x > 0 && y > 0 && x < W - 1 && y < H - 1; }
__global__ void sobelThreadPerRow(const Pixel* in, Pixel* out) {
  int y = blockIdx.x * blockDim.x + threadIdx.x + 1;
  if (y >= H - 1) return;
  for (int x = 1; x < W - 1; x++) out[y * W + x] = sobelAt<float>(in + y * W + x, W);
}
__global__ void sobelSwappedAxesDouble(const Pixel* in, Pixel* out) {
  int y = blockIdx.x * blockDim.x + threadIdx.x, x = blockIdx.y * blockDim.y + threadIdx.y;
  if (interior(x, y)) out[y * W + x] = sobelAt<double>(in + y * W + x, W);
}
__global__ void sobelPerPixel(const Pixel* in, Pixel* out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (interior(x, y)) out[y * W + x] = sobelAt<float>(in + y * W + x, W);
}
__global__ void sobelSharedTile(const Pixel* in, Pixel* out) {
  __shared__ Pixel tile[18 * 34];
  int x0 = blockIdx.x * 32, y0 = blockIdx.y * 16;
  for (int i = threadIdx.y * 32 + threadIdx.x; i < 18 * 34; i += 512)
    tile[i] = in[min(max(y0 + i / 34 - 1, 0), H - 1) * W + min(max(x0 + i % 34 - 1, 0), W - 1)];
  __syncthreads();
  int x = x0 + threadIdx.x, y = y0 + threadIdx.y;
  if (interior(x, y)) out[y * W + x] = sobelAt<float>(tile + (threadIdx.y + 1) * 34 + threadIdx.x + 1, 34);
}
__global__ void sobelColumnStrips(const Pixel* __restrict__ in, Pixel* __restrict__ out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x + 1, y0 = blockIdx.y * 13 + 1;
  if (x >= W - 1) return;
#pragma unroll
  for (int k = 0; k < 13; k++) out[(y0 + k) * W + x] = sobelAt<float>(in + (y0 + k) * W + x, W);
}
int main() {
  static_assert((H - 2) % 13 == 0, "strips must cover the interior exactly");
  Pixel *in = uniform<Pixel>(W * H, 0, 256), *out = zeros<Pixel>(W * H);
  sobelThreadPerRow<<<divUp(H, 64), 64>>>(in, out);
  sobelSwappedAxesDouble<<<dim3(divUp(H, 32), divUp(W, 8)), dim3(32, 8)>>>(in, out);
  sobelPerPixel<<<dim3(divUp(W, 8), divUp(H, 4)), dim3(8, 4)>>>(in, out);
  sobelSharedTile<<<dim3(divUp(W, 32), divUp(H, 16)), dim3(32, 16)>>>(in, out);
  sobelColumnStrips<<<dim3(divUp(W, 192), (H - 2) / 13), 192>>>(in, out);
  return finish();
}
