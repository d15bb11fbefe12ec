// Mandelbrot escape counts in float and double with different block shapes.
#include "data_a.h"

template <class Real>
__device__ int escapeCount(int px, int py, int w, int h, int limit) {
  Real cx = Real(-2.2) + Real(3.2) * px / w, cy = Real(-1.2) + Real(2.4) * py / h, x = 0, y = 0;
  int count = 0;
  while (count < limit && x * x + y * y <= 4) {
    Real nextX = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = nextX;
    count++;
  }
  return count;
}
__global__ void mandelbrotThreadPerRow(int* image, int w, int h, int limit) {
  int y = blockIdx.x * blockDim.x + threadIdx.x;
  if (y >= h) return;
  for (int x = 0; x < w; x++) image[y * w + x] = escapeCount<float>(x, y, w, h, limit);
}
__global__ void mandelbrotGridStride(int* image, int w, int h, int limit) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < w * h; i += gridDim.x * blockDim.x)
    image[i] = escapeCount<float>(i % w, i / w, w, h, limit);
}
template <class Real>
__global__ void mandelbrotPerPixel(int* image, int w, int h, int limit) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) image[y * w + x] = escapeCount<Real>(x, y, w, h, limit);
}

int main() {
  const int w = 1100, h = 825, limit = 250;
  int* image = zeros<int>(w * h);
  const dim3 medium(16, 16), huge(32, 32), small(8, 8);
  mandelbrotThreadPerRow<<<blocksFor(h, 32), 32>>>(image, w, h, limit);
  mandelbrotGridStride<<<40, 160>>>(image, w, h, limit);
  mandelbrotPerPixel<double><<<gridFor(w, h, medium), medium>>>(image, w, h, limit);
  mandelbrotPerPixel<float><<<gridFor(w, h, huge), huge>>>(image, w, h, limit);
  mandelbrotPerPixel<float><<<gridFor(w, h, small), small>>>(image, w, h, limit);
  return finish();
}
