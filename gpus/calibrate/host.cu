// The clock, and the calls that the host makes.
#include <vector>

#include "timing.h"

namespace {

__global__ void count_cycles(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {
  }
}

__global__ void touch(unsigned* word) { ++word[0]; }

double allocation(size_t bytes) {
  return microseconds(20, [&] {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes));
    check(cudaFree(memory));
  });
}

}  // namespace

double measure_clock_mhz() {
  constexpr long long kCycles = 50'000'000;
  return kCycles / microseconds(1, [] { count_cycles<<<1, 1>>>(kCycles); });
}

void measure_host() {
  constexpr size_t kBytes = 64 * kMegabyte;
  const Buffer<unsigned> device = zeros<unsigned>(kBytes / sizeof(unsigned));
  std::vector<char> pageable(kBytes);
  void* pinned = nullptr;
  check(cudaMallocHost(&pinned, kBytes));
  const auto bus_rate = [&](void* host) {
    const double us = microseconds(1, [&] {
      check(cudaMemcpy(device.get(), host, kBytes, cudaMemcpyHostToDevice));
      check(cudaMemcpy(host, device.get(), kBytes, cudaMemcpyDeviceToHost));
    });
    return 2 * kBytes / us / 1000;
  };
  figure("pinned_bytes", bus_rate(pinned), "copied between the device and pinned memory");
  figure("pageable_bytes", bus_rate(pageable.data()), "the same, with ordinary host memory");
  check(cudaFreeHost(pinned));

  heading("call_us", "The microseconds that a call takes, apart from its work.");
  // Behind a long kernel, the queue is full before the device comes to it.
  constexpr int kQueued = 200;
  const auto queue = [&](int count) {
    return microseconds(1, [&] {
      count_cycles<<<1, 1>>>(10'000'000);
      for (int i = 0; i < count; ++i) touch<<<1, 1>>>(device.get());
    });
  };
  figure("kernel", (queue(kQueued) - queue(0)) / kQueued, "the device's time for the shortest kernel");
  const double launch = microseconds(1000, [&] { touch<<<1, 1>>>(device.get()); });
  figure("launch", launch, "the host's time for a launch, a memset or a copy");
  const auto launch_and_wait = [&] {
    touch<<<1, 1>>>(device.get());
    check(cudaDeviceSynchronize());
  };
  figure("wait", microseconds(200, launch_and_wait) - launch, "until the host knows that the device is idle");
  const Buffer<char> neighbour = zeros<char>(1);  // Small buffers share pages, so these need no new one.
  figure("small_allocation", allocation(1024), "cudaMalloc and cudaFree of less than 1 MB");
  const double large = allocation(2 * kMegabyte);
  figure("large_allocation", large, "the same for more");
  figure("allocated_gigabyte", allocation(1024 * kMegabyte) - large, "what each GB adds to that");
}
