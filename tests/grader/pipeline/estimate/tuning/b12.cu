// Gram matrix: the product of a row-major matrix with its own transpose.
#include "data_b.h"
constexpr int N = 704, K = 416;
__global__ void gramNaive(const float* a, float* gram) {
  int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < K; k++) sum += a[row * K + k] * a[col * K + k];
  gram[row * N + col] = sum;
}
__global__ void gramTriangleMirrored(const float* a, float* gram) {
  int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col > row) return;
  float sum = 0;
  for (int k = 0; k < K; k++) sum += a[row * K + k] * a[col * K + k];
  gram[row * N + col] = sum;
  gram[col * N + row] = sum;
}
template <int TILE, int PAD>
__global__ void gramTiled(const float* a, float* gram) {
  __shared__ float left[TILE][TILE], right[TILE][TILE + PAD];
  int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int k0 = 0; k0 < K; k0 += TILE) {
    left[y][x] = a[(blockIdx.y * TILE + y) * K + k0 + x];
    right[y][x] = a[(blockIdx.x * TILE + y) * K + k0 + x];
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += left[y][k] * right[x][k];
    __syncthreads();
  }
  gram[(blockIdx.y * TILE + y) * N + blockIdx.x * TILE + x] = sum;
}
__global__ void gramRegisterBlocked(const float* __restrict__ a, float* gram) {
  __shared__ float left[16][65], right[16][65];
  int x = threadIdx.x, y = threadIdx.y;
  float sum[4][4] = {};
  for (int k0 = 0; k0 < K; k0 += 16) {
    for (int i = 0; i < 4; i++) {
      left[x][y + 16 * i] = a[(blockIdx.y * 64 + y + 16 * i) * K + k0 + x];
      right[x][y + 16 * i] = a[(blockIdx.x * 64 + y + 16 * i) * K + k0 + x];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 16; k++)
      for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) sum[i][j] += left[k][y + 16 * i] * right[k][x + 16 * j];
    __syncthreads();
  }
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++) gram[(blockIdx.y * 64 + y + 16 * i) * N + blockIdx.x * 64 + x + 16 * j] = sum[i][j];
}
int main() {
  float *a = uniform<float>(N * K, -1, 1), *gram = zeros<float>(N * N);
  gramNaive<<<dim3(N / 32, N / 4), dim3(32, 4)>>>(a, gram);
  gramTriangleMirrored<<<dim3(N / 8, N / 8), dim3(8, 8)>>>(a, gram);
  gramTiled<32, 0><<<dim3(N / 32, N / 32), dim3(32, 32)>>>(a, gram);
  gramTiled<16, 1><<<dim3(N / 16, N / 16), dim3(16, 16)>>>(a, gram);
  gramRegisterBlocked<<<dim3(N / 64, N / 64), dim3(16, 16)>>>(a, gram);
  return finish();
}
