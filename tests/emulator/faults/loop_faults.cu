// Kernels that never end, beside twins that only take long.
#include "../cases.h"

__global__ void count_down(unsigned start, unsigned* out) {
  unsigned left = start;
  // error: endless-loop "count_down"
  while (left != 0) left -= 2;
  *out = left;
}

// status: stopped
// environment: CUDA_EMULATOR_MAX_STEPS=100000
FAULT(endless_loop) {
  Buffer<unsigned> out(1);
  count_down<<<1, 1>>>(mistake ? 101 : 100, out);
  cudaDeviceSynchronize();
}

__global__ void wait_for(const volatile int* flag) {
  // error: endless-loop
  while (*flag == 0) continue;
}

// The twin runs more steps in all than the limit, but its blocks keep finishing.
// status: stopped
// environment: CUDA_EMULATOR_MAX_STEPS=100000
FAULT(flag_that_nobody_raises) {
  Buffer<int> flag(1, [&](int) { return mistake ? 0 : 1; });
  wait_for<<<20000, 64>>>(flag);
  cudaDeviceSynchronize();
}

__global__ void take_lock(int* lock, bool releases) {
  // error: endless-loop "never leave" "take_lock"
  while (atomicCAS(lock, 0, 1) != 0) continue;
  if (releases) atomicExch(lock, 0);
}

// status: stopped
FAULT(lock_that_is_never_released) {
  Buffer<int> lock(1, [](int) { return 0; });
  take_lock<<<4, 64>>>(lock, !mistake);
  cudaDeviceSynchronize();
}

__global__ void repeat_rows(int* sums, int step) {
  // error: endless-loop "never leave"
  for (int row = 0; row < 4; row += step) {
    int sum = 0;
    for (int col = 0; col < 500; ++col) sum += col;
    sums[row] = sum;
  }
}

// Nearly all of the time goes into the inner loop, which is not to blame.
// status: stopped
FAULT(outer_loop_that_does_not_advance) {
  Buffer<int> sums(4);
  repeat_rows<<<1, 1>>>(sums, mistake ? 0 : 1);
  cudaDeviceSynchronize();
}

__global__ void fill_curve(int* curve, int levels) {
  // error: endless-loop "never leave"
  for (int level = 0; level < levels; level = (level + 1) % 256) {
    if (level % 3 == threadIdx.x) curve[level] = level;
  }
}

// The lanes part and join in every turn, and the state repeats only after 256 of them.
// status: stopped
FAULT(counter_that_wraps_below_its_bound) {
  Buffer<int> curve(256);
  fill_curve<<<1, 3>>>(curve, mistake ? 256 : 255);
  cudaDeviceSynchronize();
}

__global__ void count_in_memory(unsigned* count, unsigned step, long long pause) {
  if (pause != 0) {
    for (const long long start = clock64(); clock64() - start < pause;) continue;
  }
  // error: endless-loop "count_in_memory"
  while (*count < 600'000) atomicAdd(count, step);
}

// The twin makes progress only in memory, and then only on the clock.
// status: stopped
FAULT(progress_that_registers_do_not_show) {
  Buffer<unsigned> count(1, [](int) { return 0U; });
  count_in_memory<<<1, 1>>>(count, mistake ? 0 : 1, 0);
  count_in_memory<<<1, 1>>>(count, 1, 5'000'000);
  cudaDeviceSynchronize();
}
