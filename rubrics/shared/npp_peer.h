// What the peers from NVIDIA's image library share.
#pragma once

#include <npp.h>

#include <vector>

#include "peer.h"

inline const NppStreamContext& npp_context() {
  static const NppStreamContext kContext = [] {
    NppStreamContext context{};
    cudaDeviceProp device;
    checkCudaErrors(cudaGetDevice(&context.nCudaDeviceId));
    checkCudaErrors(cudaGetDeviceProperties(&device, context.nCudaDeviceId));
    context.nMultiProcessorCount = device.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
    context.nSharedMemPerBlock = device.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = device.major;
    context.nCudaDevAttrComputeCapabilityMinor = device.minor;
    return context;
  }();
  return kContext;
}

inline void check_npp(NppStatus status) { check_status(status, "NPP"); }

inline NppiSize npp_size(size_t rows, size_t cols) { return {static_cast<int>(cols), static_cast<int>(rows)}; }

/// NPP reads a filter's weights from the device. They are copied there only when they change.
inline const float* on_device(const std::vector<float>& weights) {
  static Scratch scratch;
  static std::vector<float> copied;
  const size_t bytes = weights.size() * sizeof(float);
  float* d_weights = scratch.of_size<float>(bytes);
  if (weights != copied) {
    checkCudaErrors(cudaMemcpy(d_weights, weights.data(), bytes, cudaMemcpyHostToDevice));
    copied = weights;
  }
  return d_weights;
}
