// Lower-bound search of random queries in a large sorted table.
#include "data_b.h"
constexpr int KEYS = 24576000, QUERIES = 900000, SAMPLES = 8192, SPAN = KEYS / SAMPLES;
__device__ int lowerBound(const int* keys, int lo, int hi, int query) {
  while (lo < hi) {
    int mid = (lo + hi) / 2;
    if (keys[mid] < query)
      lo = mid + 1;
    else
      hi = mid;
  }
  return lo;
}
__global__ void searchFewBlocks(const int* keys, const int* queries, int* found) {
  for (int q = blockIdx.x * blockDim.x + threadIdx.x; q < QUERIES; q += gridDim.x * blockDim.x)
    found[q] = lowerBound(keys, 0, KEYS, queries[q]);
}
__global__ void searchThreadPerQuery(const int* keys, const int* queries, int* found) {
  int q = blockIdx.x * blockDim.x + threadIdx.x;
  if (q < QUERIES) found[q] = lowerBound(keys, 0, KEYS, queries[q]);
}
__global__ void searchSharedIndex(const int* keys, const int* samples, const int* queries, int* found) {
  __shared__ int index[SAMPLES];
  for (int s = threadIdx.x; s < SAMPLES; s += blockDim.x) index[s] = samples[s];
  __syncthreads();
  for (int q = blockIdx.x * blockDim.x + threadIdx.x; q < QUERIES; q += gridDim.x * blockDim.x) {
    int part = lowerBound(index, 0, SAMPLES - 1, queries[q]);
    found[q] = lowerBound(keys, part * SPAN, (part + 1) * SPAN, queries[q]);
  }
}
__global__ void searchFourAtOnce(const int* __restrict__ keys, const int4* queries, int4* found) {
  int q = blockIdx.x * blockDim.x + threadIdx.x;
  if (q >= QUERIES / 4) return;
  int4 want = queries[q], at = {0, 0, 0, 0};
  for (int length = KEYS + 1; length > 1; length -= length / 2) {
    int half = length / 2;
    at.x += keys[at.x + half - 1] < want.x ? half : 0;
    at.y += keys[at.y + half - 1] < want.y ? half : 0;
    at.z += keys[at.z + half - 1] < want.z ? half : 0;
    at.w += keys[at.w + half - 1] < want.w ? half : 0;
  }
  found[q] = at;
}
__global__ void searchGuessAndGallop(const int* keys, const int* queries, int* found) {
  int q = blockIdx.x * blockDim.x + threadIdx.x;
  if (q >= QUERIES) return;
  int query = queries[q], guess = min(int(double(query) / keys[KEYS - 1] * KEYS), KEYS - 1), lo = guess, hi = guess;
  for (int step = 64; lo > 0 && keys[lo] >= query; step *= 2) {
    hi = lo;
    lo = max(lo - step, 0);
  }
  for (int step = 64; hi < KEYS && keys[hi] < query; step *= 2) {
    lo = hi;
    hi = min(hi + step, KEYS);
  }
  found[q] = lowerBound(keys, lo, hi, query);
}
int main() {
  std::vector<int> table(KEYS), lastOfPart(SAMPLES);
  int key = 0;
  for (int& entry : table) entry = key += 1 + nextRandom() % 15;
  for (int s = 0; s < SAMPLES; s++) lastOfPart[s] = table[(s + 1) * SPAN - 1];
  int *keys = upload(table), *samples = upload(lastOfPart);
  int *queries = uniform<int>(QUERIES, 0, key), *found = zeros<int>(QUERIES);
  searchFewBlocks<<<48, 96>>>(keys, queries, found);
  searchThreadPerQuery<<<divUp(QUERIES, 256), 256>>>(keys, queries, found);
  searchSharedIndex<<<792, 64>>>(keys, samples, queries, found);
  searchFourAtOnce<<<divUp(QUERIES / 4, 128), 128>>>(keys, (int4*)queries, (int4*)found);
  searchGuessAndGallop<<<divUp(QUERIES, 480), 480>>>(keys, queries, found);
  return finish();
}
