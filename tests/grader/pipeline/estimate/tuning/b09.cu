// Monte Carlo estimate of the crossing probability in Buffon's needle experiment.
#include "data_b.h"
constexpr int THROWS = 7680000, STREAMS = 384000;
__device__ float draw(unsigned& state) {
  state = state * 1664525u + 1013904223u;
  return (state >> 8) * (1.0f / 16777216);
}
__device__ bool crosses(unsigned& state) {
  float centre = draw(state);
  return centre < 0.8f * sinf(3.14159265f * draw(state));
}
__global__ void needleStateInMemory(unsigned* states, int* bins) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < THROWS / STREAMS; k++)
    if (crosses(states[id])) atomicAdd(bins + id % 10, 1);
}
__global__ void needleFewThreads(const unsigned* states, int* counts) {
  int id = blockIdx.x * blockDim.x + threadIdx.x, hits = 0;
  unsigned state = states[id];
  for (int k = id; k < THROWS; k += gridDim.x * blockDim.x) hits += crosses(state);
  counts[id] = hits;
}
__global__ void needleDouble(const unsigned* states, int* counts) {
  int id = blockIdx.x * blockDim.x + threadIdx.x, hits = 0;
  unsigned state = states[id];
  for (int k = id; k < THROWS; k += gridDim.x * blockDim.x) {
    double centre = draw(state);
    hits += centre < 0.8 * sin(3.141592653589793 * draw(state));
  }
  counts[id] = hits;
}
__global__ void needleRejectionSampling(const unsigned* states, int* total) {
  __shared__ int hits;
  if (threadIdx.x == 0) hits = 0;
  __syncthreads();
  unsigned state = states[blockIdx.x * blockDim.x + threadIdx.x];
  for (int k = 0; k < THROWS / STREAMS; k++) {
    float x, y;
    int tries = 0;
    do {
      x = draw(state);
      y = draw(state);
    } while (x * x + y * y > 1 && ++tries < 16);
    if (draw(state) * sqrtf(x * x + y * y) < 0.8f * y) atomicAdd(&hits, 1);
  }
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total, hits);
}
__global__ void needleFastSine(const unsigned* states, int* total) {
  int id = blockIdx.x * blockDim.x + threadIdx.x, hits = 0;
  unsigned state = states[id];
  for (int k = id; k < THROWS; k += gridDim.x * blockDim.x) {
    float centre = draw(state);
    hits += centre < 0.8f * __sinf(3.14159265f * draw(state));
  }
  for (int d = 16; d > 0; d /= 2) hits += __shfl_down_sync(~0u, hits, d);
  if (threadIdx.x % 32 == 0) atomicAdd(total, hits);
}
int main() {
  unsigned* states = uniform<unsigned>(STREAMS, 1, 4e9);
  int *counts = zeros<int>(STREAMS), *totals = zeros<int>(12);
  needleStateInMemory<<<STREAMS / 256, 256>>>(states, totals);
  needleFewThreads<<<50, 24>>>(states, counts);
  needleDouble<<<300, 384>>>(states, counts);
  needleRejectionSampling<<<STREAMS / 640, 640>>>(states, totals + 10);
  needleFastSine<<<396, 256>>>(states, totals + 11);
  return finish();
}
