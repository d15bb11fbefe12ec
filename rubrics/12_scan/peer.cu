// The benchmark's peer: CUB.
#include <cub/device/device_scan.cuh>

#include "peer.h"
#include "scan.h"

void your_scan(const unsigned int* in, unsigned int* out, size_t n) {
  run_with_scratch([&](void* scratch, size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, in, out, static_cast<int>(n));
  });
}
