// One time step of the 3D wave equation with a seven-point stencil.
#include "data.h"
constexpr int NX = 250, NY = 226, NZ = 140, PLANE = NX * NY, CELLS = PLANE * NZ;
__device__ bool interior(int x, int y, int z) {
  return x > 0 && x < NX - 1 && y > 0 && y < NY - 1 && z > 0 && z < NZ - 1;
}
template <class Real>
__device__ void update(const Real* now, const Real* old, Real* next, int x, int y, int z) {
  if (!interior(x, y, z)) return;
  int i = z * PLANE + y * NX + x;
  Real around = now[i - 1] + now[i + 1] + now[i - NX] + now[i + NX] + now[i - PLANE] + now[i + PLANE];
  next[i] = Real(1.4) * now[i] - old[i] + Real(0.1) * around;
}
template <bool DepthFirst>
__global__ void waveThreadPerCell(const float* now, const float* old, float* next) {
  int a = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int b = blockIdx.z * blockDim.z + threadIdx.z;
  update(now, old, next, DepthFirst ? b : a, y, DepthFirst ? a : b);
}
__global__ void waveThreadPerRow(const float* now, const float* old, float* next) {
  for (int x = 1; x < NX - 1; x++) update(now, old, next, x, threadIdx.x, blockIdx.x);
}
// The second buffer holds the previous field and is overwritten with the next one.
__global__ void waveFlatDouble(const double* now, double* field) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < CELLS) update<double>(now, field, field, i % NX, i / NX % NY, i / PLANE);
}
__global__ void waveSharedCube(const float* now, const float* old, float* next) {
  __shared__ float cube[8][8][16];
  int a = threadIdx.x, b = threadIdx.y, c = threadIdx.z;
  int x = blockIdx.x * 14 + a, y = blockIdx.y * 6 + b, z = blockIdx.z * 6 + c, i = z * PLANE + y * NX + x;
  cube[c][b][a] = x < NX && y < NY && z < NZ ? now[i] : 0;
  __syncthreads();
  if (a < 1 || a > 14 || b < 1 || b > 6 || c < 1 || c > 6 || !interior(x, y, z)) return;
  float around = cube[c][b][a - 1] + cube[c][b][a + 1] + cube[c][b - 1][a] + cube[c][b + 1][a] + cube[c - 1][b][a] +
                 cube[c + 1][b][a];
  next[i] = 1.4f * cube[c][b][a] - old[i] + 0.1f * around;
}
__global__ void waveMarchDepth(const float* __restrict__ now, const float* __restrict__ old, float* __restrict__ next) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, first = blockIdx.z * 30 + 1;
  if (!interior(x, y, first)) return;
  int i = first * PLANE + y * NX + x;
  float below = now[i - PLANE], here = now[i];
  for (int z = first; z < min(first + 30, NZ - 1); z++, i += PLANE) {
    float above = now[i + PLANE];
    next[i] = 1.4f * here - old[i] + 0.1f * (now[i - 1] + now[i + 1] + now[i - NX] + now[i + NX] + below + above);
    below = here;
    here = above;
  }
}
int main() {
  float *now = uniform<float>(CELLS, -1, 1), *old = uniform<float>(CELLS, -1, 1), *next = zeros<float>(CELLS);
  double *wideNow = uniform<double>(CELLS, -1, 1), *wideOld = uniform<double>(CELLS, -1, 1);
  waveThreadPerRow<<<NZ, NY>>>(now, old, next);
  waveThreadPerCell<true><<<dim3(ceilDiv(NZ, 32), ceilDiv(NY, 4), NX / 2), dim3(32, 4, 2)>>>(now, old, next);
  waveThreadPerCell<false><<<dim3(ceilDiv(NX, 4), ceilDiv(NY, 4), NZ / 4), dim3(4, 4, 4)>>>(now, old, next);
  waveFlatDouble<<<ceilDiv(CELLS, 256), 256>>>(wideNow, wideOld);
  waveSharedCube<<<dim3(ceilDiv(NX - 2, 14), ceilDiv(NY - 2, 6), ceilDiv(NZ - 2, 6)), dim3(16, 8, 8)>>>(now, old, next);
  waveMarchDepth<<<dim3(ceilDiv(NX, 64), ceilDiv(NY, 4), ceilDiv(NZ - 2, 30)), dim3(64, 4)>>>(now, old, next);
  return finish();
}
