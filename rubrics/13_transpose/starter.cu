// Exercise 13: turn a matrix's rows into columns, without scattering the loads or the stores.
// Lesson: lessons/13_transpose/README.md. Contract: transpose.h. Check your work: ./lab grade transpose
#include "transpose.h"
#include "utils.h"

constexpr unsigned int kTile = 32;  // A block's piece of the matrix is this wide and high: one warp to a row.
static_assert(kTile * kTile * sizeof(float) < 48 * 1024, "A block has 48 KiB of shared memory.");

__global__ void transpose(const float* in, float* out, size_t numRows, size_t numCols) {
  // TODO 1: move this block's tile. Take the lesson's three steps in turn, and profile each.

  // END TODO
}

void your_transpose(const float* d_in, float* d_out, size_t numRows, size_t numCols) {
  // TODO 2: launch one block for each tile of the input.

  // END TODO

  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
}
