// Threads that meet at one word with no barrier between them, and are still correct.
#include "../cases.h"

// Some threads see that they have lost, and never swap.
__device__ void raise_byte(uint8_t* byte, unsigned value) {
  const auto address = reinterpret_cast<uintptr_t>(byte);
  auto* word = reinterpret_cast<unsigned*>(address & ~uintptr_t{3});
  const unsigned shift = address % 4 * 8;
  unsigned old = *word, assumed;
  do {
    assumed = old;
    if ((assumed >> shift & 0xff) >= value) return;
    old = atomicCAS(word, assumed, (assumed & ~(0xffu << shift)) | value << shift);
  } while (assumed != old);
}

__global__ void brightest_per_channel(const int* in, uint8_t* brightest) {
  __shared__ __align__(4) uint8_t in_block[4];
  if (threadIdx.x < 4) in_block[threadIdx.x] = 0;
  __syncthreads();
  raise_byte(in_block + threadIdx.x % 4, in[blockIdx.x * blockDim.x + threadIdx.x] % 256);
  __syncthreads();
  if (threadIdx.x < 4) raise_byte(brightest + threadIdx.x, in_block[threadIdx.x]);
}

CASE(byte_atomics_built_from_words) {
  Buffer<int> in(192, scattered);
  Buffer<uint8_t> brightest(4);
  brightest_per_channel<<<3, 64>>>(in, brightest);
  brightest.print("brightest");
}

__global__ void peek_then_raise(const int* in, int* maximum) {
  __shared__ int in_block;
  if (threadIdx.x == 0) in_block = 0;
  __syncthreads();
  const int value = in[blockIdx.x * blockDim.x + threadIdx.x];
  if (value > *static_cast<volatile int*>(&in_block)) atomicMax(&in_block, value);
  __syncthreads();
  if (in_block > *static_cast<volatile int*>(maximum)) atomicMax(maximum, in_block);
}

CASE(volatile_peek_before_an_atomic) {
  Buffer<int> in(192, scattered), maximum(1);
  peek_then_raise<<<3, 64>>>(in, maximum);
  maximum.print("maximum");
}

__global__ void signal_host(volatile int* mailbox) {
  mailbox[1] = 7;
  __threadfence_system();
  mailbox[0] = 1;
}

CASE(host_polls_a_mapped_flag) {
  int* pinned = nullptr;
  CHECK(cudaHostAlloc(&pinned, 2 * sizeof(int), cudaHostAllocMapped));
  volatile int* mailbox = pinned;
  mailbox[0] = 0;
  signal_host<<<1, 1>>>(mailbox);
  for (int patience = 1 << 30; mailbox[0] == 0 && patience > 0; --patience) continue;
  printf("message %d\n", mailbox[1]);
  CHECK(cudaFreeHost(pinned));
}
