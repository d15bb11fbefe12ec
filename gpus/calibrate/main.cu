// Measures a GPU, and prints the file that the estimate needs for it. docs/student/estimate.md says how to run it.
#include "timing.h"

int main() {
  Gpu gpu{};
  check(cudaGetDeviceProperties(&gpu, 0));
  gpu.clock_mhz = measure_clock_mhz();

  std::printf("# Written by the micro-benchmarks in gpus/calibrate.\nformat = 1\n");
  std::printf("name = \"%s\"\narchitecture = \"sm_%d%d\"\n", gpu.name, gpu.major, gpu.minor);
  std::printf("multiprocessors = %d\nclock_mhz = %.0f\nl2_bytes = %d\n", gpu.multiProcessorCount, gpu.clock_mhz,
              gpu.l2CacheSize);
  heading("capacity", "What one multiprocessor holds at once.");
  std::printf("threads = %d\nblocks = %d\nregisters = %d\nshared_bytes = %zu\nreserved_bytes_per_block = %zu\n",
              gpu.maxThreadsPerMultiProcessor, gpu.maxBlocksPerMultiProcessor, gpu.regsPerMultiprocessor,
              gpu.sharedMemPerMultiprocessor, gpu.reservedSharedMemPerBlock);
  measure_multiprocessor(gpu);
  measure_memory(gpu);
  measure_host();
}
