// Mistakes whose findings need the debug information, or a look at what the author must have meant.
#include "../cases.h"

__global__ void brighten(int* pixels, int rows, int stride) {
  const int row = threadIdx.y;
  const int index = row * stride + threadIdx.x;
  // error: out-of-bounds "[12]" "row = 2" "index = 12 and stride = 6"
  if (row < rows) pixels[index] = 1;
}

FAULT(an_index_is_explained_by_its_variables) {
  Buffer<int> pixels(12);
  brighten<<<1, dim3(4, 3)>>>(pixels, 3, mistake ? 6 : 4);
}

__global__ void fill_row(int* out, int row, int col) {
  __shared__ int tile[4][8];
  // warning: row-overrun "tile[1][9]" "a row has 8" "tile[2][1]"
  tile[row][col] = 1;
  *out = 0;
}

FAULT(a_column_runs_into_the_next_row) {
  Buffer<int> out(1);
  fill_row<<<1, 1>>>(out, 1, mistake ? 9 : 7);
}

__global__ void fill_last_row(int row, int col) {
  __shared__ float tile[8][33];
  // error: shared-out-of-bounds "tile[7][33]" "8 x 33"
  tile[row][col] = 1;
}

FAULT(a_column_runs_off_the_last_row) { fill_last_row<<<1, 1>>>(7, mistake ? 33 : 32); }

__global__ void swap_pair(int* out, int other) {
  int pair[2];
  pair[threadIdx.x] = 1;
  __syncthreads();
  // error: uninitialized "pair[1]" "declare it __shared__"
  out[threadIdx.x] = pair[threadIdx.x ^ other] + 1;
}

FAULT(shared_is_forgotten) {
  Buffer<int> out(2);
  swap_pair<<<1, 2>>>(out, mistake ? 1 : 0);
}

__global__ void two_arrays(float* out) {
  extern __shared__ float reds[];
  extern __shared__ float greens[];
  reds[0] = 1;
  greens[0] = 2;
  *out = reds[0];
}

FAULT(extern_shared_arrays_overlap) {
  Buffer<float> out(1);
  // warning: shared-overlap "greens and reds"
  if (mistake) two_arrays<<<1, 1, 8>>>(out);
}

__global__ void pass_down(int* out, int distance) {
  // warning: shuffle-distance "64 threads" "warp"
  out[threadIdx.x] = __shfl_down_sync(0xffffffff, static_cast<int>(threadIdx.x), distance);
}

FAULT(a_shuffle_across_warps) {
  Buffer<int> out(128);
  pass_down<<<1, 128>>>(out, mistake ? 64 : 16);
}

__global__ void scale_by_reference(float* out, const float& factor) {
  // error: host-pointer "argument 2" "by value"
  *out = factor;
}

FAULT(a_reference_parameter) {
  Buffer<float> out(1);
  const float factor = 2;
  if (mistake) scale_by_reference<<<1, 1>>>(out, factor);
}

FAULT(memset_with_swapped_arguments) {
  Buffer<int> out(4);
  // warning: empty-memset "0 bytes" "swapped"
  cudaMemset(out, mistake ? 16 : 0, mistake ? 0 : 16);
}

int depth_of(volatile int left, int step) {
  // error: crash "recursion"
  // status: failure
  return left == 0 ? 0 : 1 + depth_of(left - step, step) % (left + 2);
}

FAULT(endless_host_recursion) {
  CHECK(cudaFree(nullptr));
  depth_of(3, mistake ? 0 : 1);
}
