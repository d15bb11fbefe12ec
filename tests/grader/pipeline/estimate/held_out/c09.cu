// Count clustered particles in the cells of a 48 x 48 grid.
#include "data.h"
constexpr int N = 9000000, SIDE = 48, CELLS = SIDE * SIDE;
struct Particle {
  float x, y, vx, vy, mass;
};
__device__ int cellOf(float x, float y) { return min(int(y * SIDE), SIDE - 1) * SIDE + min(int(x * SIDE), SIDE - 1); }
__global__ void countStructsGlobal(const Particle* p, int* count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N) atomicAdd(&count[cellOf(p[i].x, p[i].y)], 1);
}
__global__ void countReplicatedGlobal(const float2* p, int* count, int copies) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N) atomicAdd(&count[blockIdx.x % copies * CELLS + cellOf(p[i].x, p[i].y)], 1);
}
template <bool Chunked>
__global__ void countPrivatised(const float2* p, int* count) {
  __shared__ int local[CELLS];
  for (int c = threadIdx.x; c < CELLS; c += blockDim.x) local[c] = 0;
  __syncthreads();
  int t = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x, chunk = (N + threads - 1) / threads;
  int end = Chunked ? min(N, (t + 1) * chunk) : N;
  for (int i = Chunked ? t * chunk : t; i < end; i += Chunked ? 1 : threads) {
    float2 q = p[i];
    atomicAdd(&local[cellOf(q.x, q.y)], 1);
  }
  __syncthreads();
  for (int c = threadIdx.x; c < CELLS; c += blockDim.x)
    if (local[c]) atomicAdd(&count[c], local[c]);
}
int main() {
  std::vector<Particle> structs(N);
  std::vector<float2> pairs(N);
  for (int i = 0; i < N; i++) {
    float spread = nextRandom() % 3 == 0 ? 0.1f : 1.f;
    pairs[i] = {0.5f + spread * (nextUnit() - 0.5f), 0.5f + spread * (nextUnit() - 0.5f)};
    structs[i] = {pairs[i].x, pairs[i].y, 0, 0, 1};
  }
  Particle* particles = toDevice(structs);
  float2* positions = toDevice(pairs);
  int* count = zeros<int>(55 * CELLS);
  countStructsGlobal<<<ceilDiv(N, 256), 256>>>(particles, count);
  countReplicatedGlobal<<<ceilDiv(N, 500), 500>>>(positions, count + 5 * CELLS, 50);
  countPrivatised<false><<<ceilDiv(N, 1024), 512>>>(positions, count + CELLS);
  countPrivatised<true><<<200, 256>>>(positions, count + 2 * CELLS);
  countPrivatised<false><<<20, 192>>>(positions, count + 3 * CELLS);
  countPrivatised<false><<<264, 1024>>>(positions, count + 4 * CELLS);
  return finish();
}
