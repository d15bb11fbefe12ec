// The benchmark's peer: CUB.
#include <cub/device/device_histogram.cuh>

#include "histogram.h"
#include "peer.h"

void your_histogram(const unsigned char* pixels, unsigned int* bins, size_t n) {
  run_with_scratch([&](void* scratch, size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, pixels, bins, 257, 0, 256, static_cast<int>(n));
  });
}
