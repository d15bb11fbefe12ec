// Asynchronous copies and split barriers that are not waited for, or not enough.
// architecture: compute_80
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>

#include "../cases.h"

void run(void (*kernel)(const int*, int*, bool), bool mistake) {
  Buffer<int> in(256, scattered), out(64);
  kernel<<<1, 64>>>(in, out, !mistake);
}

__global__ void read_after_a_barrier(const int* in, int* out, bool waits) {
  __shared__ int tile[64];
  // other
  __pipeline_memcpy_async(&tile[threadIdx.x], in + threadIdx.x, 4);
  __pipeline_commit();
  if (waits) __pipeline_wait_prior(0);
  __syncthreads();
  // error: shared-race "wait" "asynchronous copy" "tile[63]"
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

FAULT(copy_never_awaited) { run(read_after_a_barrier, mistake); }

__global__ void read_own(const int* in, int* out, bool commits) {
  __shared__ int tile[64];
  // other
  __pipeline_memcpy_async(&tile[threadIdx.x], in + threadIdx.x, 4);
  if (commits) __pipeline_commit();
  __pipeline_wait_prior(0);
  // error: shared-race "wait" "commit"
  out[threadIdx.x] = tile[threadIdx.x];
}

FAULT(own_copy_never_committed) { run(read_own, mistake); }

__global__ void read_the_newer(const int* in, int* out, bool waits_for_both) {
  __shared__ int tiles[2][64];
  for (int i = 0; i < 2; ++i) {
    // other
    __pipeline_memcpy_async(&tiles[i][threadIdx.x], in + 64 * i + threadIdx.x, 4);
    __pipeline_commit();
  }
  __pipeline_wait_prior(waits_for_both ? 0 : 1);
  const int older = tiles[0][threadIdx.x];
  // error: shared-race "wait" "tiles[1][0]"
  out[threadIdx.x] = older + tiles[1][threadIdx.x];
}

FAULT(wait_leaves_a_group_out) { run(read_the_newer, mistake); }

__global__ void read_a_neighbours(const int* in, int* out, bool in_order) {
  __shared__ int tile[64];
  // other
  __pipeline_memcpy_async(&tile[threadIdx.x], in + threadIdx.x, 4);
  __pipeline_commit();
  if (!in_order) __syncthreads();
  __pipeline_wait_prior(0);
  if (in_order) __syncthreads();
  // error: shared-race "wait" "own copies" "__syncthreads"
  out[threadIdx.x] = tile[threadIdx.x % 32];
}

FAULT(barrier_before_the_wait) { run(read_a_neighbours, mistake); }

__global__ void refill(const int* in, int* out, bool protects) {
  __shared__ int tile[64];
  for (int i = 0; i < 2; ++i) {
    // error: shared-race "wait" "next copy"
    __pipeline_memcpy_async(&tile[threadIdx.x], in + 64 * i + threadIdx.x, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    // other
    out[threadIdx.x] += tile[threadIdx.x / 32 * 32];
    if (protects) __syncthreads();
  }
}

FAULT(copy_over_a_tile_in_use) { run(refill, mistake); }

__global__ void copy_wide(const int* in, int* out, bool aligned) {
  __shared__ int4 tile[64];
  const unsigned to = __cvta_generic_to_shared(&tile[threadIdx.x]);
  // error: misaligned "16 bytes"
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(in + (aligned ? 4 : 2)));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  out[threadIdx.x] = tile[threadIdx.x].x;
}

FAULT(copy_misaligned) { run(copy_wide, mistake); }

__global__ void copy_the_end(const int* in, int* out, bool fits) {
  __shared__ int tile[64];
  // error: out-of-bounds "[256]"
  __pipeline_memcpy_async(&tile[threadIdx.x], in + (fits ? 192 : 193) + threadIdx.x, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  out[threadIdx.x] = tile[threadIdx.x];
}

FAULT(copy_past_the_end) { run(copy_the_end, mistake); }

__device__ void set_up(__mbarrier_t* barrier, int count) {
  if (threadIdx.x == 0) __mbarrier_init(barrier, count);
  __syncthreads();
}

__device__ void wait(__mbarrier_t* barrier, __mbarrier_token_t token) {
  while (!__mbarrier_test_wait(barrier, token)) continue;
}

__global__ void write_after_arriving(const int* in, int* out, bool in_time) {
  __shared__ int tile[64];
  __shared__ __mbarrier_t barrier;
  set_up(&barrier, 64);
  if (in_time) tile[threadIdx.x] = in[threadIdx.x];
  const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  // other
  if (!in_time) tile[threadIdx.x] = in[threadIdx.x];
  wait(&barrier, token);
  // error: shared-race "tile"
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

FAULT(write_between_arrival_and_wait) { run(write_after_arriving, mistake); }

__global__ void copy_without_telling(const int* in, int* out, bool tells) {
  __shared__ int tile[64];
  __shared__ __mbarrier_t barrier;
  set_up(&barrier, 64);
  // other
  __pipeline_memcpy_async(&tile[threadIdx.x], in + threadIdx.x, 4);
  if (tells) __pipeline_arrive_on(&barrier);
  wait(&barrier, __mbarrier_arrive(&barrier));
  // error: shared-race "wait" "asynchronous copy"
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

FAULT(copy_not_tied_to_the_barrier) { run(copy_without_telling, mistake); }

__global__ void expect_more(const int* in, int* out, bool counts_right) {
  __shared__ __mbarrier_t barrier;
  set_up(&barrier, counts_right ? 64 : 96);
  const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  // error: barrier-divergence "32 of its 96 arrivals"
  while (!__mbarrier_test_wait(&barrier, token)) continue;
  out[threadIdx.x] = in[threadIdx.x];
}

FAULT(barrier_expects_too_many) { run(expect_more, mistake); }

__global__ void check_early(const int* in, int* /*out*/, bool waits) {
  __shared__ int tile[64];
  tile[threadIdx.x] = in[threadIdx.x];
  __pipeline_memcpy_async(&tile[threadIdx.x], in + threadIdx.x, 4);
  __pipeline_commit();
  if (waits) __pipeline_wait_prior(0);
  __syncthreads();
  // error: assert "trap"
  if (tile[threadIdx.x] != in[threadIdx.x]) __trap();
}

// Without the race check, the early read sees neither the old value nor the new.
// environment: CUDA_EMULATOR_CHECKS=bounds
FAULT(unchecked_run_is_not_right_by_luck) { run(check_early, mistake); }
