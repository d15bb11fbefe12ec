// Host code that works while the device does, and is still correct.
#include <pthread.h>
#include <unistd.h>

#include "../cases.h"

constexpr int kCount = 64;
constexpr size_t kBytes = kCount * sizeof(int);

struct Streams {
  Streams() {
    for (cudaStream_t& stream : all) CHECK(cudaStreamCreate(&stream));
    CHECK(cudaMallocHost(&pinned, 2 * kBytes));
    for (int i = 0; i < 2 * kCount; ++i) pinned[i] = i;
  }
  ~Streams() {
    for (cudaStream_t stream : all) cudaStreamDestroy(stream);
    cudaFreeHost(pinned);
  }

  cudaStream_t all[2] = {};
  int* pinned = nullptr;
};

__global__ void add_strided(const int* in, int* out, int stride, int* total) {
  out[threadIdx.x * stride] += in[threadIdx.x];
  if (total != nullptr) atomicAdd(total, in[threadIdx.x]);
}

CASE(streams_share_an_input_and_interleave_their_outputs) {
  const Streams s;
  Buffer<int> in(kCount, scattered), out(2 * kCount);
  for (int i = 0; i < 2; ++i) add_strided<<<1, kCount, 0, s.all[i]>>>(in, out + i, 2, nullptr);
  out.print_hash("interleaved");
}

CASE(streams_add_atomically_to_one_total) {
  const Streams s;
  Buffer<int> in(kCount, scattered), out(2 * kCount), total(1);
  for (int i = 0; i < 2; ++i) add_strided<<<1, kCount, 0, s.all[i]>>>(in, out + i * kCount, 1, total);
  total.print("total");
}

CASE(streams_copy_the_two_halves_of_each_row) {
  const Streams s;
  Buffer<int> picture(2 * kCount, scattered);
  for (int i = 0; i < 2; ++i)
    CHECK(cudaMemcpy2DAsync(s.pinned + 8 * i, 64, picture + 8 * i, 64, 32, 8, cudaMemcpyDeviceToHost, s.all[i]));
  CHECK(cudaStreamSynchronize(s.all[0]));
  printf("left %d\n", s.pinned[16]);
  CHECK(cudaStreamSynchronize(s.all[1]));
  print_hash("whole", s.pinned, 2 * kBytes);
}

// The operating system, too, may use the finished half of a page whose other half is in flight.
CASE(system_calls_beside_a_copy_in_flight) {
  const Streams s;
  Buffer<int> device(kCount, scattered);
  int ends[2];
  EXPECT(pipe(ends) == 0);
  CHECK(cudaMemcpyAsync(s.pinned + kCount, device, kBytes, cudaMemcpyDeviceToHost, s.all[0]));
  EXPECT(write(ends[1], s.pinned + 8, 32) == 32);
  EXPECT(read(ends[0], s.pinned, 32) == 32);
  CHECK(cudaDeviceSynchronize());
  print_hash("whole", s.pinned, 2 * kBytes);
}

CASE(library_calls_beside_a_copy_in_flight) {
  const Streams s;
  Buffer<int> device(kCount, scattered);
  CHECK(cudaMemcpyAsync(s.pinned + kCount - 1, device, kBytes, cudaMemcpyDeviceToHost, s.all[0]));
  volatile size_t bytes = kBytes - sizeof(int);
  int copy[kCount] = {};
  memcpy(copy, s.pinned, bytes);
  memset(s.pinned, 1, bytes);
  print_hash("copy", copy, sizeof copy);
  CHECK(cudaDeviceSynchronize());
  print_hash("whole", s.pinned, 2 * kBytes);
}

CASE(copy_to_pageable_memory_has_ended_on_return) {
  const Streams s;
  Buffer<int> in(kCount, scattered), out(kCount);
  int pageable[kCount];
  add_strided<<<1, kCount, 0, s.all[0]>>>(in, out, 1, s.pinned);
  CHECK(cudaMemcpyAsync(pageable, out, kBytes, cudaMemcpyDeviceToHost, s.all[0]));
  printf("%d %d\n", pageable[5], s.pinned[0]);
}

CASE(double_buffering_with_events) {
  const Streams s;
  Buffer<int> frames(2 * kCount), sums(kCount);
  cudaEvent_t uploaded[2], consumed[2];
  for (int i = 0; i < 2; ++i) CHECK(cudaEventCreate(uploaded + i)), CHECK(cudaEventCreate(consumed + i));
  for (int frame = 0; frame < 7; ++frame) {
    const int slot = frame % 2;
    while (cudaEventQuery(uploaded[slot]) == cudaErrorNotReady) continue;
    for (int i = 0; i < kCount; ++i) s.pinned[slot * kCount + i] = frame * i;
    CHECK(cudaStreamWaitEvent(s.all[0], consumed[slot]));
    CHECK(cudaMemcpyAsync(frames + slot * kCount, s.pinned + slot * kCount, kBytes, cudaMemcpyHostToDevice, s.all[0]));
    CHECK(cudaEventRecord(uploaded[slot], s.all[0]));
    CHECK(cudaStreamWaitEvent(s.all[1], uploaded[slot]));
    add_strided<<<1, kCount, 0, s.all[1]>>>(frames + slot * kCount, sums, 1, nullptr);
    CHECK(cudaEventRecord(consumed[slot], s.all[1]));
  }
  sums.print_hash("sums");
  for (int i = 0; i < 2; ++i) CHECK(cudaEventDestroy(uploaded[i])), CHECK(cudaEventDestroy(consumed[i]));
}

void* work_on_own_stream(void* result) {
  const Streams s;
  Buffer<int> in(kCount, ramp), out(kCount);
  for (int round = 0; round < 20; ++round) {
    add_strided<<<1, kCount, 0, s.all[0]>>>(in, out, 1, nullptr);
    CHECK(cudaMemcpyAsync(s.pinned, out, kBytes, cudaMemcpyDeviceToHost, s.all[0]));
    s.pinned[kCount] += 1;
    CHECK(cudaStreamSynchronize(s.all[0]));
    *static_cast<int*>(result) += s.pinned[round];
  }
  return nullptr;
}

CASE(host_threads) {
  pthread_t threads[4];
  int results[4] = {};
  for (int i = 0; i < 4; ++i) pthread_create(threads + i, nullptr, work_on_own_stream, results + i);
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
  printf("%d %d %d %d\n", results[0], results[1], results[2], results[3]);
}

__device__ int launches = 5;

__global__ void count_launch() { printf("launch %d\n", ++launches); }

CASE(reset_starts_afresh) {
  for (int round = 0; round < 2; ++round) {
    void* never_freed = nullptr;
    CHECK(cudaMalloc(&never_freed, 16));
    count_launch<<<1, 1>>>();
    count_launch<<<1, 1>>>();
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaDeviceReset());
  }
}

CASE(freed_after_main_returns) {
  static Buffer<int> values(kCount, ramp);
  values.print_hash("values");
}
