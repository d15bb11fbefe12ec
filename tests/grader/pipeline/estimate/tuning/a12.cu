// Integer work (hashing, 32- and 64-bit division, popcount) and one WMMA half matrix product.
#include <cuda_fp16.h>
#include <mma.h>
#include "data_a.h"

__global__ void hashRounds(const unsigned* in, unsigned* out, int n, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned h = in[i];
  for (int r = 0; r < rounds; r++) {
    h = (h ^ (h >> 16)) * 0x85ebca6bu;
    h = (h ^ (h >> 13)) * 0xc2b2ae35u + r;
  }
  out[i] = h;
}
template <class Word>
__global__ void mixedRadixDigitSum(const Word* in, unsigned* out, int n, Word base, int digits) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  Word value = in[i], sum = 0;
  for (int d = 0; d < digits; d++) {
    sum += value % (base + d);
    value /= base + d;
  }
  out[i] = unsigned(sum);
}
__global__ void nearestByPopcount(const uint64_t* in, const uint64_t* codes, unsigned* out, int n, int codeCount) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    int best = 64;
    for (int c = 0; c < codeCount; c++) best = min(best, __popcll(in[i] ^ codes[c]));
    out[i] = best;
  }
}
// One warp per 16x16 tile of c, 4x2 tiles per block; size is a multiple of 64.
__global__ void matrixProductWmma(const half* a, const half* b, float* c, int size) {
  using namespace nvcuda::wmma;
  int col = (blockIdx.x * 4 + threadIdx.x / 32) * 16, row = (blockIdx.y * 2 + threadIdx.y) * 16;
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, col_major> right;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0.0f);
  for (int k = 0; k < size; k += 16) {
    load_matrix_sync(left, a + row * size + k, size);
    load_matrix_sync(right, b + col * size + k, size);
    mma_sync(sum, left, right, sum);
  }
  store_matrix_sync(c + row * size + col, sum, size, mem_row_major);
}

int main() {
  const int n = 1200007, codeCount = 75, size = 1472;
  unsigned *words = randomWords(n), *out = zeros<unsigned>(n);
  uint64_t *longs = (uint64_t*)randomWords(2 * n), *codes = (uint64_t*)randomWords(2 * codeCount);
  auto randomHalf = [] { return __float2half(uniform(-1, 1)); };
  half *a = deviceArray<half>(size * size, randomHalf), *b = deviceArray<half>(size * size, randomHalf);
  float* c = zeros<float>(size * size);
  hashRounds<<<blocksFor(n, 256), 256>>>(words, out, n, 100);
  mixedRadixDigitSum<unsigned><<<blocksFor(n, 64), 64>>>(words, out, n, 2u, 12);
  mixedRadixDigitSum<uint64_t><<<blocksFor(n, 640), 640>>>(longs, out, n, 11, 7);
  nearestByPopcount<<<200, 256>>>(longs, codes, out, n, codeCount);
  matrixProductWmma<<<dim3(size / 64, size / 32), dim3(128, 2)>>>(a, b, c, size);
  return finish();
}
