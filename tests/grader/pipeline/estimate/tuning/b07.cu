// Electrostatic potential on a plane from point charges (direct Coulomb summation).
#include "data_b.h"
constexpr int SIDE = 200, POINTS = SIDE * SIDE, ATOMS = 600;
__constant__ float4 constantAtoms[ATOMS];
__device__ float distanceSquared(float4 atom, int x, int y) {
  float dx = 0.1f * x - atom.x, dy = 0.1f * y - atom.y;
  return dx * dx + dy * dy + atom.z * atom.z;
}
__global__ void scatterBlockPerAtom(const float4* atoms, float* potential) {
  float4 atom = atoms[blockIdx.x];
  for (int p = threadIdx.x; p < POINTS; p += blockDim.x)
    atomicAdd(potential + p, atom.w * rsqrtf(distanceSquared(atom, p % SIDE, p / SIDE)));
}
__global__ void gatherDouble(const float4* atoms, float* potential) {
  int p = blockIdx.x * blockDim.x + threadIdx.x;
  if (p >= POINTS) return;
  double sum = 0;
  for (int a = 0; a < ATOMS; a++) sum += atoms[a].w * rsqrt(double(distanceSquared(atoms[a], p % SIDE, p / SIDE)));
  potential[p] = sum;
}
__global__ void gatherPreciseDivide(const float4* atoms, float* potential) {
  int p = blockIdx.x * blockDim.x + threadIdx.x;
  if (p >= POINTS) return;
  for (int a = 0; a < ATOMS; a++) potential[p] += atoms[a].w / sqrtf(distanceSquared(atoms[a], p % SIDE, p / SIDE));
}
__global__ void gatherConstant(float* potential) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int a = 0; a < ATOMS; a++) sum += constantAtoms[a].w * rsqrtf(distanceSquared(constantAtoms[a], x, y));
  potential[y * SIDE + x] = sum;
}
__global__ void gatherSharedTwoPoints(const float4* atoms, float* potential) {
  __shared__ float4 cached[ATOMS];
  for (int a = threadIdx.x; a < ATOMS; a += blockDim.x) cached[a] = atoms[a];
  __syncthreads();
  int p = blockIdx.x * blockDim.x + threadIdx.x, x = p % SIDE, y = p / SIDE;
  float upper = 0, lower = 0;
#pragma unroll 8
  for (int a = 0; a < ATOMS; a++) {
    upper += cached[a].w * rsqrtf(distanceSquared(cached[a], x, y));
    lower += cached[a].w * rsqrtf(distanceSquared(cached[a], x, y + SIDE / 2));
  }
  potential[p] = upper;
  potential[p + POINTS / 2] = lower;
}
int main() {
  std::vector<float4> host(ATOMS);
  for (float4& a : host)
    a = {float(20 * nextUnit()), float(20 * nextUnit()), float(0.5 + 5 * nextUnit()), float(nextUnit() - 0.5)};
  check(cudaMemcpyToSymbol(constantAtoms, host.data(), ATOMS * sizeof(float4)));
  float4* atoms = upload(host);
  float* potential = zeros<float>(5 * POINTS);
  scatterBlockPerAtom<<<ATOMS, 320>>>(atoms, potential);
  gatherDouble<<<divUp(POINTS, 128), 128>>>(atoms, potential + POINTS);
  gatherPreciseDivide<<<divUp(POINTS, 1024), 1024>>>(atoms, potential + 2 * POINTS);
  gatherConstant<<<dim3(SIDE / 8, SIDE / 8), dim3(8, 8)>>>(potential + 3 * POINTS);
  gatherSharedTwoPoints<<<POINTS / 2 / 160, 160>>>(atoms, potential + 4 * POINTS);
  return finish();
}
