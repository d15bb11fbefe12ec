// The toolkit's lighter headers: scoped atomics, barriers, asynchronous copies, complex numbers and clocks.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuComplex.h>

#include <cuda/atomic>
#include <cuda/barrier>

#include "../cases.h"

namespace cg = cooperative_groups;

// Release and acquire order the plain accesses, with no fence.
__global__ void take_turns(int* turn, int* history, float* sum) {
  cuda::atomic_ref<float, cuda::thread_scope_device>(*sum).fetch_add(threadIdx.x, cuda::memory_order_relaxed);
  if (threadIdx.x != 0) return;
  const cuda::atomic_ref<int, cuda::thread_scope_device> current(*turn);
  const int mine = blockIdx.x;
  for (int patience = 1 << 22; current.load(cuda::memory_order_acquire) != mine && patience > 0; --patience) continue;
  *history = *history * 10 + mine + 1;
  current.store(mine + 1, cuda::memory_order_release);
}

CASE(scoped_atomics) {
  Buffer<int> turn(1), history(1);
  Buffer<float> sum(1);
  take_turns<<<5, 40>>>(turn, history, sum);
  history.print("history");
  sum.print("sum");
}

__global__ void arrive_and_wait(int* out) {
  using Barrier = cuda::barrier<cuda::thread_scope_block>;
  alignas(Barrier) __shared__ char storage[sizeof(Barrier)];
  __shared__ int slots[64];
  auto* barrier = reinterpret_cast<Barrier*>(storage);
  if (threadIdx.x == 0) init(barrier, blockDim.x);
  __syncthreads();
  slots[threadIdx.x] = 3 * threadIdx.x;
  barrier->arrive_and_wait();
  out[threadIdx.x] = slots[63 - threadIdx.x];
}

CASE(barrier_object) {
  Buffer<int> out(64);
  arrive_and_wait<<<1, 64>>>(out);
  out.print_hash("reversed");
}

__global__ void stage(const int* in, int* out) {
  __shared__ int tile[100];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, tile, in + 100 * blockIdx.x, sizeof tile);
  cg::wait(block);
  out[50 * blockIdx.x + threadIdx.x] = tile[threadIdx.x] - tile[99 - threadIdx.x];
}

CASE(asynchronous_copy) {
  Buffer<int> in(200, scattered), out(100);
  stage<<<2, 50>>>(in, out);
  out.print_hash("differences");
}

__global__ void rotate(float* out) {
  const cuFloatComplex z = cuCmulf(make_cuFloatComplex(3, 4), cuConjf(make_cuFloatComplex(0, threadIdx.x)));
  out[threadIdx.x] = cuCrealf(z) + 100 * cuCimagf(z) + 10000 * rintf(cuCabsf(z));
}

CASE(complex_numbers) {
  Buffer<float> out(4);
  rotate<<<1, 4>>>(out);
  out.print("values");
}

// A busy wait, as courses use to make a kernel slow. It must end.
__global__ void dawdle(int* elapsed) {
  const long long start = clock64();
  for (int patience = 1 << 22; clock64() - start < 10000 && patience > 0; --patience) continue;
  *elapsed = clock64() - start;
}

CASE(clocks_advance) {
  Buffer<int> elapsed(1);
  dawdle<<<1, 1>>>(elapsed);
  EXPECT(*elapsed.download() >= 10000);
}
