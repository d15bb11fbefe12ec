// Attention scores: the product of a query matrix and a transposed key matrix.
#include "data.h"
constexpr int M = 1152, N = 960, D = 96;
template <class Real>
__global__ void scoresNaive(const float* q, const float* key, float* out) {
  int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y;
  if (r >= M || c >= N) return;
  Real sum = 0;
  for (int k = 0; k < D; k++) sum += Real(q[r * D + k]) * key[c * D + k];
  out[r * N + c] = sum;
}
template <int T, int Pad>
__global__ void scoresTiled(const float* q, const float* key, float* out) {
  __shared__ float qs[T][T], ks[T][T + Pad];
  int tx = threadIdx.x, ty = threadIdx.y, top = blockIdx.y * T, left = blockIdx.x * T;
  float sum = 0;
  for (int d = 0; d < D; d += T) {
    qs[ty][tx] = q[(top + ty) * D + d + tx];
    ks[ty][tx] = key[(left + ty) * D + d + tx];
    __syncthreads();
    for (int k = 0; k < T; k++) sum += qs[ty][k] * ks[tx][k];
    __syncthreads();
  }
  out[(top + ty) * N + left + tx] = sum;
}
// Each of the (64 / R)^2 threads of a block computes R x R scores of a 64 x 64 tile.
template <int R>
__global__ void scoresRegisterTiled(const float* q, const float* key, float* out) {
  constexpr int S = 64 / R;
  __shared__ float qs[16][65], ks[16][65];
  int tx = threadIdx.x % S, ty = threadIdx.x / S, top = blockIdx.y * 64, left = blockIdx.x * 64;
  float sum[R][R] = {};
  for (int d = 0; d < D; d += 16) {
    for (int i = threadIdx.x; i < 64 * 16; i += S * S) {
      qs[i % 16][i / 16] = q[(top + i / 16) * D + d + i % 16];
      ks[i % 16][i / 16] = key[(left + i / 16) * D + d + i % 16];
    }
    __syncthreads();
    for (int k = 0; k < 16; k++)
#pragma unroll
      for (int i = 0; i < R * R; i++) sum[i / R][i % R] += qs[k][ty + i / R * S] * ks[k][tx + i % R * S];
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < R * R; i++) out[(top + ty + i / R * S) * N + left + tx + i % R * S] = sum[i / R][i % R];
}
int main() {
  float *q = uniform<float>(M * D, -1, 1), *key = uniform<float>(N * D, -1, 1), *out = zeros<float>(M * N);
  scoresNaive<float><<<dim3(N / 32, M / 8), dim3(32, 8)>>>(q, key, out);
  scoresNaive<double><<<dim3(N / 4, M / 16), dim3(4, 16)>>>(q, key, out);
  scoresTiled<32, 0><<<dim3(N / 32, M / 32), dim3(32, 32)>>>(q, key, out);
  scoresTiled<12, 1><<<dim3(N / 12, M / 12), dim3(12, 12)>>>(q, key, out);
  scoresRegisterTiled<8><<<dim3(N / 64, M / 64), 64>>>(q, key, out);
  scoresRegisterTiled<4><<<dim3(N / 64, M / 64), 256>>>(q, key, out);
  return finish();
}
