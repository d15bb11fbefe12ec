// Exercise 12: the exclusive prefix sum of an array of any length.
// Lesson: lessons/12_scan/README.md. Contract: scan.h. Check your work: ./lab grade scan
#include "scan.h"
#include "utils.h"

constexpr unsigned int kThreads = 256;  // In each block, with one element each.
static_assert(kThreads <= 1024, "A block holds at most 1024 threads.");

// Each block scans its own piece of `in` into `out`, as if nothing came before it, and writes its sum to `totals`.
__global__ void scan_blocks(const unsigned int* in, unsigned int* out, unsigned int* totals, size_t n) {
  // TODO 1: scan this block's piece in shared memory. The last piece may be short.

  // END TODO
}

// Adds offsets[b] to each element of block b's piece of `out`.
__global__ void add_offsets(unsigned int* out, const unsigned int* offsets, size_t n) {
  // TODO 2: add this block's offset to this thread's element.

  // END TODO
}

void your_scan(const unsigned int* d_in, unsigned int* d_out, size_t n) {
  // TODO 3: scan the pieces, turn their totals into offsets, and add those. The totals may not fit in one block.

  // END TODO

  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
}
