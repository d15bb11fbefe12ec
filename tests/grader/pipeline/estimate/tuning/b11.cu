// One leapfrog step of the 3D wave equation in double precision.
#include "data_b.h"
constexpr int NX = 258, NY = 202, NZ = 152, PLANE = NX * NY, CELLS = PLANE * NZ;
__device__ void advance(const double* now, const double* before, double* next, int i) {
  double around = now[i - 1] + now[i + 1] + now[i - NX] + now[i + NX] + now[i - PLANE] + now[i + PLANE];
  next[i] = 2 * now[i] - before[i] + 0.2 * (around - 6 * now[i]);
}
__global__ void waveThreadsAlongZ(const double* now, const double* before, double* next) {
  advance(now, before, next, (threadIdx.x + 1) * PLANE + (blockIdx.y + 1) * NX + blockIdx.x + 1);
}
__global__ void waveSmallCubes(const double* now, const double* before, double* next) {
  int x = blockIdx.x * blockDim.x + threadIdx.x + 1, y = blockIdx.y * blockDim.y + threadIdx.y + 1;
  int z = blockIdx.z * blockDim.z + threadIdx.z + 1;
  advance(now, before, next, z * PLANE + y * NX + x);
}
__global__ void waveThreadPerLine(const double* now, const double* before, double* next) {
  for (int x = 1; x < NX - 1; x++) advance(now, before, next, (blockIdx.x + 1) * PLANE + (threadIdx.x + 1) * NX + x);
}
__global__ void waveFlatIndex(const double* now, const double* before, double* next) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, x = i % NX, y = i / NX % NY, z = i / PLANE;
  if (x > 0 && x < NX - 1 && y > 0 && y < NY - 1 && z > 0 && z < NZ - 1) advance(now, before, next, i);
}
__global__ void waveMarchRegisters(const double* __restrict__ now, const double* __restrict__ before, double* next) {
  int i = (blockIdx.z * 30 + 1) * PLANE + (blockIdx.y * 4 + threadIdx.y + 1) * NX + blockIdx.x * 64 + threadIdx.x + 1;
  double below = now[i - PLANE], centre = now[i];
  for (int k = 0; k < 30; k++, i += PLANE) {
    double above = now[i + PLANE], around = now[i - 1] + now[i + 1] + now[i - NX] + now[i + NX] + below + above;
    next[i] = 2 * centre - before[i] + 0.2 * (around - 6 * centre);
    below = centre;
    centre = above;
  }
}
int main() {
  double *now = uniform<double>(CELLS, -1, 1), *before = uniform<double>(CELLS, -1, 1), *next = zeros<double>(CELLS);
  waveThreadsAlongZ<<<dim3(NX - 2, NY - 2), NZ - 2>>>(now, before, next);
  waveSmallCubes<<<dim3((NX - 2) / 4, (NY - 2) / 4, (NZ - 2) / 3), dim3(4, 4, 3)>>>(now, before, next);
  waveThreadPerLine<<<NZ - 2, NY - 2>>>(now, before, next);
  waveFlatIndex<<<divUp(CELLS, 1024), 1024>>>(now, before, next);
  waveMarchRegisters<<<dim3((NX - 2) / 64, (NY - 2) / 4, (NZ - 2) / 30), dim3(64, 4)>>>(now, before, next);
  return finish();
}
