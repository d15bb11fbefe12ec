// Sort each 128-key segment of an array (the first step of a merge sort).
#include "data_b.h"
constexpr int LEN = 128, SEGMENTS = 4500;
__global__ void insertionSortPerThread(const int* in, int* out) {
  int segment = blockIdx.x * blockDim.x + threadIdx.x;
  if (segment >= SEGMENTS) return;
  int* keys = out + segment * LEN;
  for (int i = 0; i < LEN; i++) {
    int key = in[segment * LEN + i], j = i;
    for (; j > 0 && keys[j - 1] > key; j--) keys[j] = keys[j - 1];
    keys[j] = key;
  }
}
__global__ void selectionSortSharedRows(const int* in, int* out) {
  __shared__ int keys[30][LEN];
  int base = blockIdx.x * 30 * LEN, t = threadIdx.x;
  for (int i = t; i < 30 * LEN; i += 30) keys[i / LEN][i % LEN] = in[base + i];
  __syncthreads();
  for (int i = 0; i < LEN; i++) {
    int best = i, smallest = keys[t][i];
    for (int j = i + 1; j < LEN; j++)
      if (keys[t][j] < smallest) {
        smallest = keys[t][j];
        best = j;
      }
    keys[t][best] = keys[t][i];
    out[base + t * LEN + i] = smallest;
  }
}
__global__ void oddEvenSort(const int* in, int* out) {
  __shared__ int keys[LEN];
  int t = threadIdx.x, base = blockIdx.x * LEN;
  keys[t] = in[base + t];
  keys[t + 64] = in[base + t + 64];
  __syncthreads();
  for (int phase = 0; phase < LEN; phase++) {
    int i = 2 * t + (phase & 1);
    if (i + 1 < LEN && keys[i] > keys[i + 1]) {
      int key = keys[i];
      keys[i] = keys[i + 1];
      keys[i + 1] = key;
    }
    __syncthreads();
  }
  out[base + t] = keys[t];
  out[base + t + 64] = keys[t + 64];
}
__global__ void rankSort(const int* in, int* out) {
  int t = threadIdx.x, base = blockIdx.x * LEN, key = in[base + t], rank = 0;
  for (int j = 0; j < LEN; j++) rank += in[base + j] < key || (in[base + j] == key && j < t);
  out[base + rank] = key;
}
__global__ void bitonicSortShuffle(const int* in, int* out) {
  __shared__ int keys[LEN];
  int t = threadIdx.x, key = in[blockIdx.x * LEN + t];
#pragma unroll
  for (int size = 2; size <= LEN; size *= 2)
#pragma unroll
    for (int d = size / 2; d > 0; d /= 2) {
      int other;
      if (d >= 32) {
        keys[t] = key;
        __syncthreads();
        other = keys[t ^ d];
        __syncthreads();
      } else
        other = __shfl_xor_sync(~0u, key, d);
      key = ((t & size) == 0) == ((t & d) == 0) ? min(key, other) : max(key, other);
    }
  out[blockIdx.x * LEN + t] = key;
}
int main() {
  int *in = uniform<int>(SEGMENTS * LEN, 0, 1e6), *out = zeros<int>(SEGMENTS * LEN);
  insertionSortPerThread<<<divUp(SEGMENTS, 64), 64>>>(in, out);
  selectionSortSharedRows<<<SEGMENTS / 30, 30>>>(in, out);
  oddEvenSort<<<SEGMENTS, 64>>>(in, out);
  rankSort<<<SEGMENTS, LEN>>>(in, out);
  bitonicSortShuffle<<<SEGMENTS, LEN>>>(in, out);
  return finish();
}
