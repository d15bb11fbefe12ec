// Asking about devices.
#include <cstdio>

#include "emulator/driver/calls.h"

namespace emu::driver {
namespace {

int describe(CUdevice device, const std::function<int(const cudaDeviceProp&)>& use) {
  cudaDeviceProp properties{};
  const cudaError_t code = cudaGetDeviceProperties(&properties, device);
  return code != cudaSuccess ? code : use(properties);
}

}  // namespace
}  // namespace emu::driver

using namespace emu::driver;

extern "C" {

CUresult cuDriverGetVersion(int* version) {
  return run(Needs::kNothing, [&] { return cudaDriverGetVersion(version); });
}

CUresult cuDeviceGetCount(int* count) {
  return run(Needs::kInit, [&] { return cudaGetDeviceCount(count); });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return run(Needs::kInit,
             [&] { return describe(ordinal, [&](const cudaDeviceProp&) { return give(device, ordinal); }); });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return run(Needs::kInit, [&] {
    const cudaError_t code = cudaDeviceGetAttribute(value, static_cast<cudaDeviceAttr>(attribute), device);
    // A program may have been built with a newer toolkit, which knows of more features.
    return code == cudaErrorInvalidValue && attribute >= CU_DEVICE_ATTRIBUTE_MAX ? give(value, 0) : code;
  });
}

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  return run(Needs::kInit, [&] {
    return describe(device, [&](const cudaDeviceProp& properties) {
      if (name == nullptr || length <= 0) return CUDA_ERROR_INVALID_VALUE;
      (void)std::snprintf(name, length, "%s", properties.name);
      return CUDA_SUCCESS;
    });
  });
}

CUresult cuDeviceGetPCIBusId(char* id, int length, CUdevice device) {
  return run(Needs::kInit, [&] {
    return describe(device, [&](const cudaDeviceProp& properties) {
      if (id == nullptr || length <= 0) return CUDA_ERROR_INVALID_VALUE;
      (void)std::snprintf(id, length, "0000:%02x:00.0", properties.pciBusID);
      return CUDA_SUCCESS;
    });
  });
}

CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice device) {
  return run(Needs::kInit, [&] {
    return describe(device, [&](const cudaDeviceProp& properties) {
      CUuuid own = properties.uuid;
      own.bytes[0] = static_cast<char>(device);
      return give(uuid, own);
    });
  });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  return run(Needs::kInit, [&] {
    return describe(device, [&](const cudaDeviceProp& properties) { return give(bytes, properties.totalGlobalMem); });
  });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  return run(Needs::kInit, [&] {
    return describe(device, [&](const cudaDeviceProp& properties) {
      return give(major, properties.major) | give(minor, properties.minor);
    });
  });
}

#undef cuDeviceGetUuid
CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) { return cuDeviceGetUuid_v2(uuid, device); }

CUresult cuDeviceCanAccessPeer(int* can, CUdevice device, CUdevice peer) {
  return run(Needs::kInit, [&] { return cudaDeviceCanAccessPeer(can, device, peer); });
}

CUresult cuProfilerStart() {
  return in_context([&] { return CUDA_SUCCESS; });
}

CUresult cuProfilerStop() {
  return in_context([&] { return CUDA_SUCCESS; });
}

}  // extern "C"
