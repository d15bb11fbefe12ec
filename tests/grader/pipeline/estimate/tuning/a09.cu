// Image rotation with global loads or texture objects.
#include "data_a.h"

constexpr int W = 2900, H = 2100;

__device__ float2 sourceOf(int x, int y, float cosine, float sine) {
  float dx = x - W / 2, dy = y - H / 2;
  return make_float2(cosine * dx - sine * dy + W / 2, sine * dx + cosine * dy + H / 2);
}
__device__ float pixel(const float* in, int x, int y) { return in[min(max(y, 0), H - 1) * W + min(max(x, 0), W - 1)]; }

__global__ void rotateNearestTrigPerThread(const float* in, float* out, float angle) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= W || y >= H) return;
  float2 p = sourceOf(x, y, cosf(angle), sinf(angle));
  out[y * W + x] = pixel(in, __float2int_rn(p.x), __float2int_rn(p.y));
}
__global__ void rotateBilinearGlobal(const float* in, float* out, float cosine, float sine) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= W || y >= H) return;
  float2 p = sourceOf(x, y, cosine, sine);
  int u = floorf(p.x), v = floorf(p.y);
  float a = p.x - u, b = p.y - v;
  float upper = (1 - a) * pixel(in, u, v) + a * pixel(in, u + 1, v);
  float lower = (1 - a) * pixel(in, u, v + 1) + a * pixel(in, u + 1, v + 1);
  out[y * W + x] = (1 - b) * upper + b * lower;
}
__global__ void rotateTexture(cudaTextureObject_t image, float* out, float cosine, float sine) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= W || y >= H) return;
  float2 p = sourceOf(x, y, cosine, sine);
  out[y * W + x] = tex2D<float>(image, p.x + 0.5f, p.y + 0.5f);
}
cudaTextureObject_t makeTexture(const float* in, cudaTextureFilterMode filter) {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  check(cudaMallocArray(&resource.res.array.array, &format, W, H));
  const size_t rowBytes = W * sizeof(float);
  check(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, in, rowBytes, rowBytes, H, cudaMemcpyDeviceToDevice));
  cudaTextureDesc sampling = {};
  sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
  sampling.filterMode = filter;
  cudaTextureObject_t texture = 0;
  check(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}

int main() {
  const float angle = 1.1f, cosine = cosf(angle), sine = sinf(angle);
  float *in = randomFloats(W * H), *out = zeros<float>(W * H);
  cudaTextureObject_t nearest = makeTexture(in, cudaFilterModePoint), linear = makeTexture(in, cudaFilterModeLinear);
  const dim3 huge(32, 32), line(256, 1), patch(8, 16), shortLine(64, 1), square(16, 16);
  rotateNearestTrigPerThread<<<gridFor(W, H, huge), huge>>>(in, out, angle);
  rotateBilinearGlobal<<<gridFor(W, H, line), line>>>(in, out, cosine, sine);
  rotateBilinearGlobal<<<gridFor(W, H, patch), patch>>>(in, out, cosine, sine);
  rotateTexture<<<gridFor(W, H, shortLine), shortLine>>>(nearest, out, cosine, sine);
  rotateTexture<<<gridFor(W, H, square), square>>>(linear, out, cosine, sine);
  return finish();
}
