// All-pairs n-body forces.
#include "data_a.h"

constexpr float SOFTENING = 1e-3f;
constexpr int TILE = 128;

template <bool FAST>
__device__ void attract(float4 me, float4 other, float3& force) {
  float dx = other.x - me.x, dy = other.y - me.y, dz = other.z - me.z;
  float r2 = dx * dx + dy * dy + dz * dz + SOFTENING, scale;
  if (FAST) {
    float inverse = rsqrtf(r2);
    scale = other.w * inverse * inverse * inverse;
  } else {
    scale = other.w / (r2 * sqrtf(r2));
  }
  force = make_float3(force.x + scale * dx, force.y + scale * dy, force.z + scale * dz);
}
__global__ void forcesDouble(const float4* body, float3* force, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  double x = body[i].x, y = body[i].y, z = body[i].z, fx = 0, fy = 0, fz = 0;
  for (int j = 0; j < n; j++) {
    double dx = body[j].x - x, dy = body[j].y - y, dz = body[j].z - z;
    double r2 = dx * dx + dy * dy + dz * dz + SOFTENING, scale = body[j].w / (r2 * sqrt(r2));
    fx += scale * dx, fy += scale * dy, fz += scale * dz;
  }
  force[i] = make_float3(fx, fy, fz);
}
template <bool FAST>
__global__ void forcesGlobal(const float4* body, float3* force, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float3 sum = {0, 0, 0};
  for (int j = 0; j < n; j++) attract<FAST>(body[i], body[j], sum);
  force[i] = sum;
}
__global__ void forcesSharedTiles(const float4* body, float3* force, int n) {
  __shared__ float4 tile[TILE];
  int t = threadIdx.x, i = blockIdx.x * TILE + t;
  float4 me = body[min(i, n - 1)];
  float3 sum = {0, 0, 0};
  for (int first = 0; first < n; first += TILE) {
    tile[t] = first + t < n ? body[first + t] : make_float4(0, 0, 0, 0);
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < TILE; j++) attract<true>(me, tile[j], sum);
    __syncthreads();
  }
  if (i < n) force[i] = sum;
}
__global__ void forcesWarpPerBody(const float4* body, float3* force, int n) {
  int i = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (i >= n) return;
  float3 sum = {0, 0, 0};
  for (int j = lane; j < n; j += 32) attract<true>(body[i], body[j], sum);
  for (int d = 16; d > 0; d /= 2) {
    sum.x += __shfl_down_sync(0xffffffffu, sum.x, d);
    sum.y += __shfl_down_sync(0xffffffffu, sum.y, d);
    sum.z += __shfl_down_sync(0xffffffffu, sum.z, d);
  }
  if (lane == 0) force[i] = sum;
}

int main() {
  const int n = 3900, many = 7000;
  float4* body = deviceArray<float4>(many, [] {
    return float4{uniform(-1, 1), uniform(-1, 1), uniform(-1, 1), uniform(0.5f, 2)};
  });
  float3* force = zeros<float3>(many);
  forcesDouble<<<blocksFor(n, 128), 128>>>(body, force, n);
  forcesGlobal<false><<<blocksFor(n, 1024), 1024>>>(body, force, n);
  forcesGlobal<true><<<blocksFor(many, 64), 64>>>(body, force, many);
  forcesSharedTiles<<<blocksFor(many, TILE), TILE>>>(body, force, many);
  forcesWarpPerBody<<<blocksFor(many, 8), 256>>>(body, force, many);
  return finish();
}
