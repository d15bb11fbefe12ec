// Chained table look-ups in constant, global and shared memory.
#include "data_a.h"

constexpr unsigned ENTRIES = 1024, HUGE_ENTRIES = 1u << 22;
constexpr int ROUNDS = 10;
__constant__ unsigned constantTable[ENTRIES];

__device__ unsigned substitute(unsigned v, const unsigned* table, unsigned entries) {
  for (int r = 0; r < ROUNDS; r++) v = (v >> 8) ^ table[v % entries];
  return v;
}
__global__ void lookupConstantScattered(const unsigned* in, unsigned* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = substitute(in[i], constantTable, ENTRIES);
}
__global__ void lookupConstantUniform(const unsigned* in, unsigned* out, int n, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned v = in[i];
  for (int r = 0; r < rounds; r++) v = (v >> 8) ^ (v * constantTable[(blockIdx.x + r) % ENTRIES]);
  out[i] = v;
}
template <unsigned SIZE>
__global__ void lookupGlobal(const unsigned* in, unsigned* out, const unsigned* table, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = substitute(in[i], table, SIZE);
}
__global__ void lookupShared(const unsigned* in, unsigned* out, const unsigned* table, int n) {
  __shared__ unsigned copy[ENTRIES];
  for (int k = threadIdx.x; k < ENTRIES; k += blockDim.x) copy[k] = table[k];
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = substitute(in[i], copy, ENTRIES);
}

int main() {
  const int n = 3000017;
  unsigned *in = randomWords(n), *out = zeros<unsigned>(n), *table = randomWords(HUGE_ENTRIES);
  std::vector<unsigned> host(ENTRIES);
  for (unsigned& entry : host) entry = nextRandom();
  check(cudaMemcpyToSymbol(constantTable, host.data(), ENTRIES * sizeof(unsigned)));
  lookupConstantScattered<<<blocksFor(n, 256), 256>>>(in, out, n);
  lookupConstantUniform<<<blocksFor(n, 256), 256>>>(in, out, n, 3 * ROUNDS);
  lookupGlobal<HUGE_ENTRIES><<<blocksFor(n, 96), 96>>>(in, out, table, n);
  lookupGlobal<ENTRIES><<<blocksFor(n, 512), 512>>>(in, out, table, n);
  lookupShared<<<264, 768>>>(in, out, table, n);
  return finish();
}
