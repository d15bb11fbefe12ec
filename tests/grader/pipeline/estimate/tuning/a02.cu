// Moving particles stored as an array of structs or a struct of arrays.
#include "data_a.h"

struct Particle {
  float position[3], velocity[3], mass, charge;
};
struct Columns {
  float *position[3], *velocity[3];
};
constexpr int FIELDS = sizeof(Particle) / sizeof(float), STAGED = 128;

__global__ void moveStructsShuffled(Particle* p, int n, float dt) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int j = i * 7919LL % n;  // a permutation: 7919 is prime and does not divide n
  for (int d = 0; d < 3; d++) p[j].position[d] += dt * p[j].velocity[d];
}
__global__ void moveStructs(Particle* p, int n, float dt) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int d = 0; d < 3; d++) p[i].position[d] += dt * p[i].velocity[d];
}
__global__ void moveStructsStaged(float* words, int n, float dt) {
  __shared__ float stage[STAGED * FIELDS];
  int first = blockIdx.x * STAGED, count = min(STAGED, n - first), t = threadIdx.x;
  for (int k = t; k < count * FIELDS; k += STAGED) stage[k] = words[first * FIELDS + k];
  __syncthreads();
  if (t < count)
    for (int d = 0; d < 3; d++) stage[t * FIELDS + d] += dt * stage[t * FIELDS + 3 + d];
  __syncthreads();
  for (int k = t; k < count * FIELDS; k += STAGED) words[first * FIELDS + k] = stage[k];
}
__global__ void moveColumns(Columns c, int n, float dt) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int d = 0; d < 3; d++) c.position[d][i] += dt * c.velocity[d][i];
}
__global__ void movePackedFloat4(float4* __restrict__ position, const float4* __restrict__ velocity, int n, float dt) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float4 p = position[i], v = velocity[i];
  position[i] = make_float4(p.x + dt * v.x, p.y + dt * v.y, p.z + dt * v.z, p.w);
}

int main() {
  const int n = 3500000;
  float *words = randomFloats(n * FIELDS), *position = randomFloats(4 * n), *velocity = randomFloats(4 * n);
  Columns columns;
  for (int d = 0; d < 3; d++) {
    columns.position[d] = randomFloats(n);
    columns.velocity[d] = randomFloats(n);
  }
  moveStructsShuffled<<<blocksFor(n, 256), 256>>>((Particle*)words, n, 0.01f);
  moveStructs<<<blocksFor(n, 512), 512>>>((Particle*)words, n, 0.01f);
  moveStructsStaged<<<blocksFor(n, STAGED), STAGED>>>(words, n, 0.01f);
  moveColumns<<<blocksFor(n, 192), 192>>>(columns, n, 0.01f);
  movePackedFloat4<<<blocksFor(n, 256), 256>>>((float4*)position, (const float4*)velocity, n, 0.01f);
  return finish();
}
