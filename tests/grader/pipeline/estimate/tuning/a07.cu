// Inclusive prefix sums within blocks; n is a multiple of every block's span.
#include "data_a.h"

__global__ void scanByOneThread(const int* in, int* out) {
  __shared__ int s[128];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  s[t] = in[i];
  __syncthreads();
  if (t == 0)
    for (int k = 1; k < blockDim.x; k++) s[k] += s[k - 1];
  __syncthreads();
  out[i] = s[t];
}
__global__ void scanHillisSteele(const int* in, int* out) {
  __shared__ int s[1024];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  s[t] = in[i];
  for (int d = 1; d < blockDim.x; d *= 2) {
    __syncthreads();
    int left = t >= d ? s[t - d] : 0;
    __syncthreads();
    s[t] += left;
  }
  out[i] = s[t];
}
template <bool PADDED>
__global__ void scanBlelloch(const int* in, int* out) {
  constexpr int SPAN = 1024, HALF = SPAN / 2;
  __shared__ int s[SPAN + SPAN / 32];
  auto at = [&](int k) -> int& { return s[PADDED ? k + (k >> 5) : k]; };
  int t = threadIdx.x, i = blockIdx.x * SPAN + t, low = in[i], high = in[i + HALF];
  at(t) = low;
  at(t + HALF) = high;
  for (int d = 1; d < SPAN; d *= 2) {
    __syncthreads();
    int right = 2 * d * (t + 1) - 1;
    if (right < SPAN) at(right) += at(right - d);
  }
  if (t == 0) at(SPAN - 1) = 0;  // thread 0 also made the last addition
  for (int d = HALF; d > 0; d /= 2) {
    __syncthreads();
    int right = 2 * d * (t + 1) - 1;
    if (right < SPAN) {
      int left = at(right - d);
      at(right - d) = at(right);
      at(right) += left;
    }
  }
  __syncthreads();
  out[i] = at(t) + low;
  out[i + HALF] = at(t + HALF) + high;
}
__device__ int warpScan(int v, int lane) {
  for (int d = 1; d < 32; d *= 2) {
    int left = __shfl_up_sync(0xffffffffu, v, d);
    if (lane >= d) v += left;
  }
  return v;
}
__global__ void scanShuffles(const int* in, int* out) {
  __shared__ int totals[32];
  int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  int v = warpScan(in[i], lane);
  if (lane == 31) totals[warp] = v;
  __syncthreads();
  if (warp == 0) totals[lane] = warpScan(lane < blockDim.x / 32 ? totals[lane] : 0, lane);
  __syncthreads();
  out[i] = warp > 0 ? v + totals[warp - 1] : v;
}

int main() {
  const int n = 3900 * 1024;
  int *in = randomBelow(n, 100), *out = zeros<int>(n);
  scanByOneThread<<<n / 128, 128>>>(in, out);
  scanHillisSteele<<<n / 1024, 1024>>>(in, out);
  scanBlelloch<false><<<n / 1024, 512>>>(in, out);
  scanBlelloch<true><<<n / 1024, 512>>>(in, out);
  scanShuffles<<<n / 384, 384>>>(in, out);
  return finish();
}
