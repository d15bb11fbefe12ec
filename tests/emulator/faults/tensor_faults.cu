// Mistakes with the tensor cores' fragments. Compute 7.5 has them too.
// architecture: compute_75
#include <mma.h>

#include "../cases.h"

using namespace nvcuda;
using Left = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using Right = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major>;
using Sums = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

void run(void (*kernel)(const half*, float*, bool), bool mistake, int threads = 32) {
  Buffer<half> in(512);
  Buffer<float> out(512);
  kernel<<<1, threads>>>(in, out, mistake);
}

__device__ void store_square(const Left& left, const half* in, float* out) {
  Right right;
  Sums sums;
  wmma::load_matrix_sync(right, in, 16);
  wmma::fill_fragment(sums, 0);
  wmma::mma_sync(sums, left, right, sums);
  wmma::store_matrix_sync(out, sums, 16, wmma::mem_row_major);
}

__global__ void load_shifted(const half* in, float* out, bool mistake) {
  Left left;
  // error: misaligned "8 bytes past a multiple of 32"
  wmma::load_matrix_sync(left, in + (mistake ? 4 : 16), 16);
  store_square(left, in, out);
}

FAULT(tile_misaligned) { run(load_shifted, mistake); }

__global__ void store_padded(const half* /*in*/, float* out, bool mistake) {
  Sums sums;
  wmma::fill_fragment(sums, 0);
  // error: misaligned "stride" "17 elements" "multiple of 4"
  wmma::store_matrix_sync(out, sums, mistake ? 17 : 20, wmma::mem_row_major);
}

FAULT(stride_misaligned) { run(store_padded, mistake); }

__global__ void load_by_thread(const half* in, float* out, bool mistake) {
  Left left;
  // error: bad-call "thread 1 " "one tile together"
  wmma::load_matrix_sync(left, in + 16 * (mistake ? threadIdx.x % 2 : threadIdx.x / 32), 16);
  store_square(left, in, out);
}

FAULT(a_tile_for_each_thread) { run(load_by_thread, mistake); }

__global__ void load_plainly(const half* in, float* out, bool /*mistake*/) {
  Left left;
  // error: barrier-divergence "16 of the 32 threads"
  wmma::load_matrix_sync(left, in, 16);
  store_square(left, in, out);
}

FAULT(block_of_half_a_warp) { run(load_plainly, mistake, mistake ? 16 : 32); }

__global__ void load_in_a_branch(const half* in, float* out, bool mistake) {
  Left left;
  // error: barrier-divergence "20 of the 32 threads"
  if (threadIdx.x < (mistake ? 20 : 32)) wmma::load_matrix_sync(left, in, 16);
  store_square(left, in, out);
}

FAULT(others_go_on_to_the_next_call) { run(load_in_a_branch, mistake); }

__global__ void store_in_a_branch(const half* /*in*/, float* out, bool mistake) {
  Sums sums;
  wmma::fill_fragment(sums, 0);
  // error: barrier-divergence "1 of the 32 threads"
  if (!mistake || threadIdx.x == 0) wmma::store_matrix_sync(out, sums, 16, wmma::mem_row_major);
  __syncthreads();
}

FAULT(others_wait_at_a_barrier) { run(store_in_a_branch, mistake); }

__global__ void load_the_edge(const half* in, float* out, bool mistake) {
  Left left;
  // error: out-of-bounds "[512]" "whole tile"
  wmma::load_matrix_sync(left, in + (mistake ? 272 : 256), 16);
  store_square(left, in, out);
}

FAULT(tile_past_the_end) { run(load_the_edge, mistake); }

__global__ void add_to_nothing(const half* in, float* out, bool mistake) {
  Left left;
  Right right;
  Sums sums;
  if (!mistake) wmma::fill_fragment(sums, 0);
  wmma::load_matrix_sync(left, in, 16);
  wmma::load_matrix_sync(right, in, 16);
  // error: uninitialized
  wmma::mma_sync(sums, left, right, sums);
  wmma::store_matrix_sync(out, sums, 16, wmma::mem_row_major);
}

FAULT(sums_never_filled) { run(add_to_nothing, mistake); }

__global__ void leave_a_hole(const half* in, float* out, bool mistake) {
  __shared__ __align__(32) half tile[256];
  for (int i = threadIdx.x; i < (mistake ? 255 : 256); i += 32) tile[i] = in[i];
  __syncwarp();
  Left left;
  // error: uninitialized "tile"
  wmma::load_matrix_sync(left, tile, 16);
  store_square(left, in, out);
}

FAULT(one_element_unset) { run(leave_a_hole, mistake); }

__global__ void share_a_tile(const half* in, float* out, bool mistake) {
  __shared__ __align__(32) half tile[256];
  // other
  for (int i = threadIdx.x; i < 256 && threadIdx.x < 32; i += 32) tile[i] = in[i];
  if (!mistake) __syncthreads();
  Left left;
  // error: shared-race "tile" "__syncthreads"
  wmma::load_matrix_sync(left, tile, 16);
  store_square(left, in, out + threadIdx.x / 32 * 256);
}

FAULT(tile_of_another_warp) { run(share_a_tile, mistake, 64); }
