// Exercise 05, as fast as we can make it. README.md in this folder tells how it got here.
//
// The bound: every byte is read once and written once. This is a copy with some bits flipped on the way, and it can be
// as fast as one.
//
// The ideas:
//   1. Pixels do not matter. 255 - v is v with its bits flipped, so a row is a run of bytes to XOR with a mask.
//   2. A thread takes a chunk of 16 bytes. Chunks are cut where the output's addresses are aligned, wherever the row
//      starts, so only the two ends of a row go byte by byte.
//   3. A picture with no padding is one long row, which has only two ends.
#include <cstdint>
#include <cstring>

#include "invert.h"
#include "utils.h"

namespace {

constexpr int kThreads = 256;
constexpr int kChunk = sizeof(uint4);

__device__ int misalignment(const unsigned char* bytes) { return reinterpret_cast<uintptr_t>(bytes) % kChunk; }

// Where the output is aligned the input need not be. Its bytes then come one by one, most of them from the L1 cache.
__device__ uint4 load_chunk(const unsigned char* bytes) {
  if (misalignment(bytes) == 0) return *reinterpret_cast<const uint4*>(bytes);
  uint4 chunk;
  memcpy(&chunk, bytes, kChunk);
  return chunk;
}

// `mask` has the bits to flip in each four bytes of a row. The grid's y is the row.
__global__ void flip_rows(const unsigned char* __restrict__ in, size_t in_step, unsigned char* __restrict__ out,
                          size_t out_step, int row_bytes, uint32_t mask) {
  const unsigned char* from = in + blockIdx.y * in_step;
  unsigned char* to = out + blockIdx.y * out_step;
  const int chunk = blockIdx.x * kThreads + threadIdx.x;
  const int start = chunk * kChunk - misalignment(to);  // The first chunk may start before the row does.
  const int end = start + kChunk;

  if (start >= 0 && end <= row_bytes) {
    const uint4 words = load_chunk(from + start);
    *reinterpret_cast<uint4*>(to + start) = {words.x ^ mask, words.y ^ mask, words.z ^ mask, words.w ^ mask};
  } else {
    for (int i = max(start, 0); i < min(end, row_bytes); ++i) to[i] = from[i] ^ (mask >> (i % 4 * 8));
  }
}

}  // namespace

void your_invert(const unsigned char* d_in, size_t inStep, unsigned char* d_out, size_t outStep, int numRows,
                 int numCols, int channels) {
  // Rows of four channels start at multiples of 4, so each word of a chunk is one pixel, with alpha in its top byte.
  const uint32_t mask = channels == 4 ? 0x00FFFFFF : 0xFFFFFFFF;

  int rows = numRows;
  int row_bytes = numCols * channels;
  if (inStep == outStep && outStep == static_cast<size_t>(row_bytes)) {
    row_bytes *= rows;  // At most 2^28.
    rows = 1;
  }

  const int span = row_bytes + kChunk - 1;  // With the most that the first chunk can have before the row.
  const dim3 grid((span - 1) / (kThreads * kChunk) + 1, rows);
  flip_rows<<<grid, kThreads>>>(d_in, inStep, d_out, outStep, row_bytes, mask);
  checkCudaErrors(cudaGetLastError());
}
