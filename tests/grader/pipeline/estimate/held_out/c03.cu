// Sum of squared errors between two signals.
#include "data.h"
constexpr int N = 2600000;
__device__ double squaredError(const double* a, const double* b, int i) { return (a[i] - b[i]) * (a[i] - b[i]); }
__global__ void errorAtomicPerElement(const double* a, const double* b, double* total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N) atomicAdd(total, squaredError(a, b, i));
}
__global__ void errorContiguousChunks(const double* a, const double* b, double* total, int chunk) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * chunk;
  double sum = 0;
  for (int i = first; i < min(first + chunk, N); i++) sum += squaredError(a, b, i);
  atomicAdd(total, sum);
}
template <bool Modulo>
__global__ void errorInterleavedTree(const double* a, const double* b, double* total) {
  extern __shared__ double part[];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  part[t] = i < N ? squaredError(a, b, i) : 0;
  for (int d = 1; d < blockDim.x; d *= 2) {
    __syncthreads();
    int k = Modulo ? t : 2 * d * t;
    if (Modulo ? t % (2 * d) == 0 : k < blockDim.x) part[k] += part[k + d];
  }
  if (t == 0) atomicAdd(total, part[0]);
}
__global__ void errorGridStrideShuffle(const double* a, const double* b, double* total) {
  double sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x) sum += squaredError(a, b, i);
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}
int main() {
  double *a = uniform<double>(N, -1, 1), *b = uniform<double>(N, -1, 1), *total = zeros<double>(6);
  errorAtomicPerElement<<<ceilDiv(N, 256), 256>>>(a, b, total);
  errorContiguousChunks<<<40, 128>>>(a, b, total + 1, ceilDiv(N, 40 * 128));
  errorInterleavedTree<true><<<ceilDiv(N, 128), 128, 128 * sizeof(double)>>>(a, b, total + 2);
  errorInterleavedTree<false><<<ceilDiv(N, 1024), 1024, 1024 * sizeof(double)>>>(a, b, total + 3);
  errorGridStrideShuffle<<<1, 1024>>>(a, b, total + 4);
  errorGridStrideShuffle<<<396, 320>>>(a, b, total + 5);
  return finish();
}
