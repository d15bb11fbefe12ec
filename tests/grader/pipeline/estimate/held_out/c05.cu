// One merge-sort pass: merge neighbouring sorted runs of 512 keys.
#include <algorithm>
#include "data.h"
constexpr int RUN = 512, PAIR = 2 * RUN, PAIRS = 2500, N = PAIR * PAIRS;
// How many of the first k merged keys come from the left run.
__device__ int coRank(const int* p, int k) {
  int lo = max(0, k - RUN), hi = min(k, RUN);
  while (lo < hi) {
    int mid = (lo + hi) / 2;
    if (p[mid] <= p[RUN + k - 1 - mid])
      lo = mid + 1;
    else
      hi = mid;
  }
  return lo;
}
__device__ void mergeRange(const int* p, int* out, int first, int count) {
  int i = coRank(p, first), j = first - i;
  for (int k = first; k < first + count; k++) {
    if (j >= RUN || (i < RUN && p[i] <= p[RUN + j]))
      out[k] = p[i++];
    else
      out[k] = p[RUN + j++];
  }
}
__global__ void mergeThreadPerPair(const int* in, int* out) {
  int p = blockIdx.x * blockDim.x + threadIdx.x;
  if (p < PAIRS) mergeRange(in + p * PAIR, out + p * PAIR, 0, PAIR);
}
__global__ void mergeBinarySearchPerKey(const int* in, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= N) return;
  int base = i / PAIR * PAIR, key = in[i], lo = 0, hi = RUN;
  bool left = i - base < RUN;
  const int* other = in + base + (left ? RUN : 0);
  while (lo < hi) {
    int mid = (lo + hi) / 2;
    if (left ? other[mid] < key : other[mid] <= key)
      lo = mid + 1;
    else
      hi = mid;
  }
  out[base + i % RUN + lo] = key;
}
__global__ void mergePathGlobal(const int* in, int* out) {
  int each = PAIR / blockDim.x;
  mergeRange(in + blockIdx.x * PAIR, out + blockIdx.x * PAIR, threadIdx.x * each, each);
}
template <int Threads>
__global__ void mergePathShared(const int* in, int* out) {
  __shared__ int keys[PAIR], merged[PAIR];
  for (int k = threadIdx.x; k < PAIR; k += Threads) keys[k] = in[blockIdx.x * PAIR + k];
  __syncthreads();
  mergeRange(keys, merged, threadIdx.x * (PAIR / Threads), PAIR / Threads);
  __syncthreads();
  for (int k = threadIdx.x; k < PAIR; k += Threads) out[blockIdx.x * PAIR + k] = merged[k];
}
__global__ void mergeBitonic(const int* in, int* out) {
  __shared__ int keys[PAIR];
  int t = threadIdx.x, base = blockIdx.x * PAIR;
  keys[t] = in[base + t];
  keys[PAIR - 1 - t] = in[base + RUN + t];
  __syncthreads();
  for (int d = RUN; d > 0; d /= 2) {
    int k = 2 * t - (t & (d - 1)), a = keys[k], b = keys[k + d];
    if (a > b) {
      keys[k] = b;
      keys[k + d] = a;
    }
    __syncthreads();
  }
  out[base + t] = keys[t];
  out[base + RUN + t] = keys[RUN + t];
}
int main() {
  std::vector<int> keys(N);
  for (int& k : keys) k = nextRandom() >> 2;
  for (int i = 0; i < N; i += RUN) std::sort(keys.begin() + i, keys.begin() + i + RUN);
  int *in = toDevice(keys), *out = zeros<int>(N);
  mergeThreadPerPair<<<ceilDiv(PAIRS, 128), 128>>>(in, out);
  mergeBinarySearchPerKey<<<ceilDiv(N, 384), 384>>>(in, out);
  mergePathGlobal<<<PAIRS, 64>>>(in, out);
  mergePathShared<32><<<PAIRS, 32>>>(in, out);
  mergeBitonic<<<PAIRS, RUN>>>(in, out);
  mergePathShared<256><<<PAIRS, 256>>>(in, out);
  return finish();
}
