// Lesson 04: one kernel, timed wrongly with the host's clock and rightly with events.
#include <chrono>
#include <cstdio>

#include "../../problem_sets/utils.h"

constexpr int kThreads = 256;  // In each block.
#ifndef PIXELS
#define PIXELS (256 * 256)  // Few enough for the emulator. A GPU deserves 8192 * 8192.
#endif

__global__ void paint_ramp(uchar4* pixels, unsigned int count) {
  const unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) pixels[i] = make_uchar4(i % 256, i / 256 % 256, 0, 255);
}

void launch(uchar4* d_pixels) {
  paint_ramp<<<(PIXELS + kThreads - 1) / kThreads, kThreads>>>(d_pixels, PIXELS);
  checkCudaErrors(cudaGetLastError());
}

float milliseconds_by_host_clock(uchar4* d_pixels) {
  const auto before = std::chrono::steady_clock::now();
  launch(d_pixels);
  const auto after = std::chrono::steady_clock::now();  // Wrong: the kernel may not even have started.
  checkCudaErrors(cudaDeviceSynchronize());
  return std::chrono::duration<float, std::milli>(after - before).count();
}

float milliseconds_by_events(uchar4* d_pixels) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  checkCudaErrors(cudaEventCreate(&start));
  checkCudaErrors(cudaEventCreate(&stop));

  checkCudaErrors(cudaEventRecord(start));
  launch(d_pixels);
  checkCudaErrors(cudaEventRecord(stop));
  checkCudaErrors(cudaEventSynchronize(stop));  // Until the device has reached `stop`, it holds no time.
  float milliseconds = 0;
  checkCudaErrors(cudaEventElapsedTime(&milliseconds, start, stop));

  checkCudaErrors(cudaEventDestroy(start));
  checkCudaErrors(cudaEventDestroy(stop));
  return milliseconds;
}

int main() {
  cudaDeviceProp device;
  checkCudaErrors(cudaGetDeviceProperties(&device, 0));
  printf("%s, at most %d threads in a block\n", device.name, device.maxThreadsPerBlock);

  uchar4* d_pixels = nullptr;
  checkCudaErrors(cudaMalloc(&d_pixels, sizeof(uchar4) * PIXELS));
  launch(d_pixels);  // A kernel's first launch also loads its code, so it is not timed.
  checkCudaErrors(cudaDeviceSynchronize());

  printf("Host clock round the launch: %8.3f ms\n", milliseconds_by_host_clock(d_pixels));
  printf("Events round the kernel:     %8.3f ms\n", milliseconds_by_events(d_pixels));
  checkCudaErrors(cudaFree(d_pixels));
}
