// Threads that work together correctly: shared memory, barriers, warp functions, atomics and fences.
#include "../cases.h"

constexpr unsigned kAllLanes = 0xffffffff;
// Spins give up after this many turns, so that a mistake here cannot hang a GPU.
constexpr int kPatience = 1 << 22;

__global__ void transpose(const int* in, int* out, int size) {
  __shared__ int tile[16][17];
  tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y * 16 + threadIdx.y) * size + blockIdx.x * 16 + threadIdx.x];
  __syncthreads();
  out[(blockIdx.x * 16 + threadIdx.y) * size + blockIdx.y * 16 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

CASE(static_shared_memory) {
  Buffer<int> in(48 * 48, scattered), out(48 * 48);
  transpose<<<dim3(3, 3), dim3(16, 16)>>>(in, out, 48);
  out.print_hash("transposed");
}

// Every extern array starts at the same address.
__global__ void reverse_two(int* out, int count) {
  extern __shared__ double doubles[];
  extern __shared__ char bytes[];
  __shared__ char offset;
  auto* shorts = reinterpret_cast<short*>(bytes + count * sizeof(double));
  if (threadIdx.x == 0) offset = 7;
  for (int i = threadIdx.x; i < count; i += blockDim.x) doubles[i] = i, shorts[i] = -3 * i;
  __syncthreads();
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    out[i] = doubles[count - 1 - i] + shorts[count - 1 - i] + offset;
}

CASE(dynamic_shared_memory) {
  Buffer<int> out(6000);
  reverse_two<<<1, 100, 333 * 10>>>(out, 333);
  out.print_hash("small");
  CHECK(cudaFuncSetAttribute(reverse_two, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
  reverse_two<<<1, 1024, 60000>>>(out, 6000);
  out.print_hash("above 48 KB");
}

__global__ void count_at_barriers(int* out) {
  const int count = __syncthreads_count(threadIdx.x % 3 == blockIdx.x);
  const int all = __syncthreads_and(threadIdx.x < 69 + blockIdx.x);
  const int any = __syncthreads_or(threadIdx.x == 69 + blockIdx.x);
  if (threadIdx.x == 40) out[blockIdx.x] = 100 * count + 10 * (all != 0) + (any != 0);
}

CASE(counting_barriers) {
  Buffer<int> out(2);
  count_at_barriers<<<2, 70>>>(out);
  out.print("counts");
}

// Warp 0 produces and warp 1 consumes; warps 2 and 3 meet at a barrier of their own.
__global__ void produce_and_consume(int* out) {
  __shared__ int slots[128];
  const int i = threadIdx.x;
  if (i >= 64) {
    slots[i] = i;
    asm volatile("bar.sync 3, 64;" ::: "memory");
    out[i] = slots[i ^ 32];
  }
  for (int round = 0; round < 3 && i < 64; ++round) {
    if (i < 32) {
      slots[i] = i * round;
      asm volatile("bar.arrive 1, 64;" ::: "memory");
      asm volatile("bar.sync 2, 64;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      out[i] += slots[63 - i];
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
  __syncthreads();
}

CASE(named_barriers) {
  Buffer<int> out(128);
  produce_and_consume<<<1, 128>>>(out);
  out.print("values");
}

__global__ void partial_masks(unsigned* out) {
  const unsigned lane = threadIdx.x % 32;
  const unsigned present = threadIdx.x < 32 ? kAllLanes : 0x1fff;
  const unsigned chosen = __ballot_sync(present, lane % 3 == 0);
  unsigned value;
  if (lane % 3 == 0) {
    value = __shfl_sync(chosen, lane * lane, 6) + __all_sync(chosen, lane < 20) + __match_any_sync(chosen, lane / 8);
  } else {
    const unsigned others = present & ~chosen;
    int same;
    value = __ballot_sync(others, lane % 2) + __any_sync(others, lane == 31) + __match_all_sync(others, 5, &same);
    value += same + __shfl_sync(others, 0.5 * lane, 5);
  }
  __syncwarp(present);
  out[threadIdx.x] = value;
}

CASE(warp_functions_with_partial_masks) {
  Buffer<unsigned> out(45);
  partial_masks<<<1, 45>>>(out);
  out.print("values");
}

// Since compute 7.0 the lanes of one mask may meet from different branches.
__global__ void meet_across_branches(int* out) {
  __shared__ int slots[32];
  const int lane = threadIdx.x;
  if (lane % 2 == 0) {
    slots[lane] = lane;
    __syncwarp();
    out[lane] = slots[lane + 1] + __shfl_xor_sync(kAllLanes, 100 * lane, 1);
  } else {
    slots[lane] = -2 * lane;
    __syncwarp();
    out[lane] = slots[lane - 1] * __shfl_xor_sync(kAllLanes, 1000, 1);
  }
}

CASE(warp_functions_across_branches) {
  Buffer<int> out(32);
  meet_across_branches<<<1, 32>>>(out);
  out.print("values");
}

__global__ void scan_and_reduce(const int* in, long long* out) {
  __shared__ int sums[64];
  const int i = threadIdx.x;
  long long running = in[i];
  for (int step = 1; step < 16; step *= 2) {
    const long long before = __shfl_up_sync(kAllLanes, running, step, 16);
    if (i % 16 >= step) running += before;
  }
  out[i] = running;
  sums[i] = in[i];
  __syncthreads();
  if (i >= 32) return;
  for (int step = 32; step > 0; step /= 2) {
    if (i < step) sums[i] += sums[i + step];
    __syncwarp();
  }
  if (i == 0) out[0] = sums[0];
}

CASE(warp_scan_and_reduction) {
  Buffer<int> in(64, scattered);
  Buffer<long long> out(64);
  scan_and_reduce<<<1, 64>>>(in, out);
  out.print("sums");
}

__global__ void gather_statistics(const int* in, int* ints, unsigned long long* wide, double* doubles) {
  __shared__ unsigned bins[8];
  __shared__ float sum;
  if (threadIdx.x < 8) bins[threadIdx.x] = 0;
  if (threadIdx.x == 8) sum = 0;
  __syncthreads();
  const int value = in[blockIdx.x * blockDim.x + threadIdx.x];
  atomicInc(&bins[value % 8], 1000);
  atomicAdd_block(&sum, value / 4.0f);
  atomicMin(ints + 8, value - 500);
  atomicMax(ints + 9, value);
  atomicSub(ints + 10, value);
  atomicXor(ints + 11, value);
  atomicOr(ints + 12, value & 0x155);
  atomicAdd_system(wide, static_cast<unsigned long long>(value) << 30);
  // A compare-and-swap loop. Its first read is volatile, since others are already writing.
  int seen = *static_cast<volatile int*>(ints + 13), assumed;
  do {
    assumed = seen;
    seen = atomicCAS(ints + 13, assumed, (assumed + value) % 9973);
  } while (seen != assumed);
  __syncthreads();
  if (threadIdx.x < 8) atomicAdd(ints + threadIdx.x, bins[threadIdx.x]);
  if (threadIdx.x == 0) atomicAdd(doubles, sum);
}

CASE(atomics) {
  Buffer<int> in(300, scattered), ints(14);
  Buffer<unsigned long long> wide(1);
  Buffer<double> doubles(1);
  gather_statistics<<<3, 100>>>(in, ints, wide, doubles);
  ints.print("ints");
  wide.print("wide");
  doubles.print("double");
}

__device__ unsigned finished_blocks = 0;

// The programming guide's example for __threadfence: whichever block finishes last adds up the partial sums.
__global__ void sum_in_one_launch(const int* in, int* partial, int* total) {
  __shared__ int sum;
  __shared__ bool is_last;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  atomicAdd(&sum, in[blockIdx.x * blockDim.x + threadIdx.x]);
  __syncthreads();
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = sum;
    __threadfence();
    is_last = atomicInc(&finished_blocks, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (is_last && threadIdx.x < gridDim.x) atomicAdd(total, partial[threadIdx.x]);
}

CASE(last_block_reduction) {
  Buffer<int> in(40 * 64, scattered), partial(40), total(1);
  for (int launch = 0; launch < 2; ++launch) sum_in_one_launch<<<40, 64>>>(in, partial, total);
  total.print("twice the sum");
}

__device__ void add_under_lock(int* lock, int* counter, int amount) {
  for (int turn = 0; atomicCAS(lock, 0, 1) != 0; ++turn) {
    if (turn == kPatience) return;
  }
  __threadfence();
  *counter += amount;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void lock_in_warp(int* total) {
  __shared__ int lock, counter;
  if (threadIdx.x == 0) lock = counter = 0;
  __syncthreads();
  add_under_lock(&lock, &counter, threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0) *total = counter;
}

CASE(spin_lock_within_a_warp) {
  Buffer<int> total(1);
  lock_in_warp<<<1, 48>>>(total);
  total.print("total");
}

__global__ void lock_between_blocks(int* lock, int* total) {
  if (threadIdx.x % 20 == 0) add_under_lock(lock, total, blockIdx.x + threadIdx.x);
}

CASE(spin_lock_between_blocks) {
  Buffer<int> lock(1), total(1);
  lock_between_blocks<<<12, 64>>>(lock, total);
  total.print("total");
}

// Each block waits for its neighbour's row, and then writes its own. With step -1 the first block waits for the last.
__global__ void relay(int* rows, volatile int* ready, int step) {
  const int source = static_cast<int>(blockIdx.x) - step;
  const bool waits = source >= 0 && source < static_cast<int>(gridDim.x);
  if (waits && threadIdx.x == 0) {
    for (int turn = 0; ready[source] == 0 && turn < kPatience; ++turn) __nanosleep(20);
    __threadfence();
  }
  __syncthreads();
  rows[blockIdx.x * 40 + threadIdx.x] = threadIdx.x + (waits ? 2 * rows[source * 40 + 39 - threadIdx.x] : 0);
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    ready[blockIdx.x] = 1;
  }
}

void run_relay(int step) {
  Buffer<int> rows(6 * 40), ready(6);
  relay<<<6, 40>>>(rows, ready, step);
  rows.print_hash("rows");
}

CASE(flag_from_an_earlier_block) { run_relay(1); }
CASE(flag_from_a_later_block) { run_relay(-1); }
