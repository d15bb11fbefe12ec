// Synchronisation that is there, but is not enough.
#include "../cases.h"

__global__ void add_under_lock(int* lock, int* counter, bool fence) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  if (fence) __threadfence();
  // error: global-race "__threadfence"
  *counter += 1;
  if (fence) __threadfence();
  atomicExch(lock, 0);
}

FAULT(lock_without_fences) {
  Buffer<int> lock(1), counter(1);
  add_under_lock<<<3, 1>>>(lock, counter, !mistake);
}

__global__ void publish(int* message, int* ready, int* out, bool whole_device) {
  if (blockIdx.x == 0) {
    // other
    *message = 42;
    whole_device ? __threadfence() : __threadfence_block();
    atomicExch(ready, 1);
  } else if (atomicAdd(ready, 0) == 1) {
    __threadfence();
    // error: global-race
    *out = *message;
  }
}

FAULT(block_fence_between_blocks) {
  Buffer<int> message(1), ready(1), out(1);
  publish<<<2, 1>>>(message, ready, out, !mistake);
}

__global__ void publish_too_soon(int* message, int* ready, int* out, bool write_late) {
  if (blockIdx.x == 0) {
    __threadfence();
    // other
    if (write_late) *message = 42;
    atomicExch(ready, 1);
  } else if (atomicAdd(ready, 0) == 1) {
    __threadfence();
    // error: global-race
    *out = *message;
  }
}

FAULT(write_after_the_fence) {
  Buffer<int> message(1), ready(1), out(1);
  publish_too_soon<<<2, 1>>>(message, ready, out, mistake);
}

__global__ void reload_tile(int* out, bool second_barrier) {
  __shared__ int tile[64];
  for (int round = 0; round < 2; ++round) {
    // other
    tile[threadIdx.x] = 1;
    __syncthreads();
    // error: shared-race
    out[threadIdx.x] += tile[63 - threadIdx.x];
    if (second_barrier) __syncthreads();
  }
}

// Each round happens to load the same data, as from a flat picture, so the output is right.
FAULT(tile_reloaded_without_a_second_barrier) {
  Buffer<int> out(64);
  reload_tile<<<1, 64>>>(out, !mistake);
}

__global__ void broadcast(int* out, unsigned mask) {
  // error: barrier-divergence "mask"
  out[threadIdx.x] = __shfl_sync(mask, 1, 0);
}

FAULT(mask_leaves_out_a_lane_that_calls) {
  Buffer<int> out(32);
  broadcast<<<1, 32>>>(out, mistake ? 0xffff : 0xffffffff);
}

__global__ void fill(int* values) { values[threadIdx.x] = 1; }

// A GPU usually answers cudaErrorNotReady, and leaves the time unset.
FAULT(time_read_before_its_event_has_happened) {
  Buffer<int> values(32);
  cudaEvent_t start, stop;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  CHECK(cudaEventRecord(start));
  fill<<<1, 32>>>(values);
  CHECK(cudaEventRecord(stop));
  float milliseconds = 0;
  // error: unsynchronized "cudaEventSynchronize"
  mistake ? cudaEventElapsedTime(&milliseconds, start, stop) : cudaEventSynchronize(stop);
}

FAULT(freed_in_another_stream) {
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) CHECK(cudaStreamCreate(&stream));
  int* values = nullptr;
  CHECK(cudaMallocAsync(&values, 32 * sizeof(int), streams[0]));
  // other
  fill<<<1, 32, 0, streams[0]>>>(values);
  // error: unsynchronized
  cudaFreeAsync(values, streams[mistake ? 1 : 0]);
  for (cudaStream_t stream : streams) CHECK(cudaStreamDestroy(stream));
}

FAULT(mapped_result_read_before_its_kernel_ends) {
  int* pinned = nullptr;
  CHECK(cudaMallocHost(&pinned, 32 * sizeof(int)));
  // other
  fill<<<1, 32>>>(pinned);
  if (!mistake) cudaDeviceSynchronize();
  // error: unsynchronized
  printf("%d\n", pinned[3]);
  cudaFreeHost(pinned);
}
