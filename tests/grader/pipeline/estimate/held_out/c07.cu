// Screened Coulomb potential of a set of ions on a 2D grid.
#include "data.h"
constexpr int SIDE = 240, POINTS = SIDE * SIDE, IONS = 200;
__constant__ float4 constantIons[IONS];
__device__ float distance2(float4 ion, int p) {
  float dx = ion.x - 0.05f * (p % SIDE), dy = ion.y - 0.05f * (p / SIDE);
  return dx * dx + dy * dy + ion.z * ion.z;
}
__device__ float fastTerm(float4 ion, int p) {
  float d2 = distance2(ion, p), inverse = rsqrtf(d2);
  return ion.w * inverse * __expf(-d2 * inverse);
}
__global__ void potentialScatterPerIon(const float4* ions, float* grid) {
  float4 ion = ions[blockIdx.x];
  for (int p = threadIdx.x; p < POINTS; p += blockDim.x) atomicAdd(&grid[p], fastTerm(ion, p));
}
template <class Real>
__global__ void potentialGather(const float4* ions, float* grid) {
  for (int p = blockIdx.x * blockDim.x + threadIdx.x; p < POINTS; p += gridDim.x * blockDim.x) {
    Real sum = 0;
    for (int k = 0; k < IONS; k++) {
      Real r = sqrt(Real(distance2(ions[k], p)));
      sum += ions[k].w * exp(-r) / r;
    }
    grid[p] = sum;
  }
}
__global__ void potentialStaggeredConstant(float* grid) {
  int p = blockIdx.x * blockDim.x + threadIdx.x;
  if (p >= POINTS) return;
  float sum = 0;
  for (int k = 0; k < IONS; k++) sum += fastTerm(constantIons[(k + threadIdx.x) % IONS], p);
  grid[p] = sum;
}
__global__ void potentialSharedIons(const float4* ions, float* grid) {
  __shared__ float4 cache[IONS];
  for (int k = threadIdx.x; k < IONS; k += blockDim.x) cache[k] = ions[k];
  __syncthreads();
  int p = blockIdx.x * blockDim.x + threadIdx.x;
  if (p >= POINTS) return;
  float sum = 0;
#pragma unroll 8
  for (int k = 0; k < IONS; k++) sum += fastTerm(cache[k], p);
  grid[p] = sum;
}
int main() {
  std::vector<float4> host(IONS);
  for (float4& ion : host) ion = {12 * nextUnit(), 12 * nextUnit(), 0.5f + nextUnit(), 2 * nextUnit() - 1};
  check(cudaMemcpyToSymbol(constantIons, host.data(), sizeof(float4) * IONS));
  float4* ions = toDevice(host);
  float* grid = zeros<float>(POINTS);
  potentialScatterPerIon<<<IONS, 256>>>(ions, grid);
  potentialGather<double><<<ceilDiv(POINTS, 128), 128>>>(ions, grid);
  potentialGather<float><<<12, 480>>>(ions, grid);
  potentialGather<float><<<ceilDiv(POINTS, 16), 16>>>(ions, grid);
  potentialStaggeredConstant<<<ceilDiv(POINTS, 256), 256>>>(grid);
  potentialSharedIons<<<ceilDiv(POINTS, 224), 224>>>(ions, grid);
  return finish();
}
