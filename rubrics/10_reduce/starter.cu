// Exercise 10: find the minimum and the maximum of an array, with threads that work together.
// Lesson: lessons/10_reduce/README.md. Contract: reduce.h. Check your work: ./lab grade reduce
#include <cfloat>

#include "reduce.h"
#include "utils.h"

constexpr unsigned int kThreads = 256;  // In each block.
static_assert(kThreads >= 32 && (kThreads & (kThreads - 1)) == 0, "A tree halves its threads: use a power of two.");

// Every thread of a block calls this with a minimum and a maximum of its own. Thread 0 is left with the whole block's.
__device__ void combine_block(float& low, float& high) {
  // TODO 1: combine the threads' values in a tree, through shared memory. Shuffles can take the last five steps.

  // END TODO
}

// The blocks share out n values. Block b writes the minimum of its share to ranges[2 * b], and the maximum after it.
__global__ void range_of_each_block(const float* values, float* ranges, size_t n) {
  // TODO 2: find the minimum and maximum of this thread's own values, combine the block's, and write them.

  // END TODO
}

void your_reduce(const float* d_in, float* d_range, size_t n) {
  // TODO 3: have many blocks reduce d_in into a buffer of your own, and then one block reduce that into d_range.

  // END TODO

  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
}
