// Allocating and freeing memory, and asking about pointers.
#include "emulator/driver/calls.h"

namespace emu::driver {
namespace {

int get_attribute(void* value, CUpointer_attribute attribute, CUdeviceptr pointer) {
  cudaPointerAttributes found{};
  if (const cudaError_t code = cudaPointerGetAttributes(&found, pointer_to(pointer))) return code;
  if (found.type == cudaMemoryTypeUnregistered) return CUDA_ERROR_INVALID_VALUE;
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT: return cuCtxGetCurrent(static_cast<CUcontext*>(value));
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return give(static_cast<unsigned*>(value),
                  found.type == cudaMemoryTypeHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: return give(static_cast<void**>(value), found.devicePointer);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      return found.hostPointer != nullptr ? give(static_cast<void**>(value), found.hostPointer)
                                          : CUDA_ERROR_INVALID_VALUE;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      return give(static_cast<unsigned*>(value), found.type == cudaMemoryTypeManaged);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: return give(static_cast<int*>(value), found.device);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
      return cudaEmulatorGetAllocation(static_cast<void**>(value), nullptr, pointer_to(pointer));
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      return cudaEmulatorGetAllocation(nullptr, static_cast<size_t*>(value), pointer_to(pointer));
    default: cudaEmulatorUnsupported("cuPointerGetAttribute with this attribute");
  }
  return CUDA_ERROR_NOT_SUPPORTED;
}

}  // namespace
}  // namespace emu::driver

using namespace emu::driver;

extern "C" {

CUresult cuMemAlloc(CUdeviceptr* pointer, size_t bytes) {
  return in_context([&] { return bytes == 0 ? cudaErrorInvalidValue : cudaMalloc(as_pointer(pointer), bytes); });
}

CUresult cuMemAllocPitch(CUdeviceptr* pointer, size_t* pitch, size_t row_bytes, size_t rows,
                         unsigned /*element_bytes*/) {
  return in_context([&] { return cudaMallocPitch(as_pointer(pointer), pitch, row_bytes, rows); });
}

CUresult cuMemAllocManaged(CUdeviceptr* pointer, size_t bytes, unsigned flags) {
  return in_context([&] { return cudaMallocManaged(as_pointer(pointer), bytes, flags); });
}

CUresult cuMemAllocAsync(CUdeviceptr* pointer, size_t bytes, CUstream stream) {
  return in_context([&] { return cudaMallocAsync(as_pointer(pointer), bytes, stream); });
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr* pointer, size_t bytes, CUmemoryPool pool, CUstream stream) {
  return in_context([&] { return cudaMallocFromPoolAsync(as_pointer(pointer), bytes, pool, stream); });
}

CUresult cuDeviceGetMemPool(CUmemoryPool* pool, CUdevice device) {
  return run(Needs::kInit, [&] { return cudaDeviceGetMemPool(pool, device); });
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool* pool, CUdevice device) {
  return run(Needs::kInit, [&] { return cudaDeviceGetDefaultMemPool(pool, device); });
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value) {
  return run(Needs::kInit,
             [&] { return cudaMemPoolSetAttribute(pool, static_cast<cudaMemPoolAttr>(attribute), value); });
}

/// The pool keeps nothing back.
CUresult cuMemPoolGetAttribute(CUmemoryPool /*pool*/, CUmemPool_attribute attribute, void* value) {
  return run(Needs::kInit, [&] {
    return attribute < CU_MEMPOOL_ATTR_RELEASE_THRESHOLD ? give(static_cast<int*>(value), 0)
                                                         : give(static_cast<cuuint64_t*>(value), 0);
  });
}

CUresult cuMemAllocHost(void** pointer, size_t bytes) {
  return in_context([&] { return cudaMallocHost(pointer, bytes); });
}

CUresult cuMemHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return in_context([&] { return cudaHostAlloc(pointer, bytes, flags); });
}

CUresult cuMemHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return in_context([&] { return cudaHostRegister(pointer, bytes, flags); });
}

// Freeing needs no context, so a garbage collector may do it in any thread.
CUresult cuMemFree(CUdeviceptr pointer) {
  return run(Needs::kInit, [&] { return cudaFree(pointer_to(pointer)); });
}

CUresult cuMemFreeHost(void* pointer) {
  return run(Needs::kInit, [&] { return cudaFreeHost(pointer); });
}

CUresult cuMemHostUnregister(void* pointer) {
  return run(Needs::kInit, [&] { return cudaHostUnregister(pointer); });
}

CUresult cuMemFreeAsync(CUdeviceptr pointer, CUstream stream) {
  return in_context([&] { return cudaFreeAsync(pointer_to(pointer), stream); });
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* pointer, void* host, unsigned flags) {
  return in_context([&] { return cudaHostGetDevicePointer(as_pointer(pointer), host, flags); });
}

CUresult cuMemHostGetFlags(unsigned* flags, void* /*pointer*/) {
  return in_context([&] { return give(flags, CU_MEMHOSTALLOC_DEVICEMAP); });
}

CUresult cuMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return in_context([&] { return cudaMemGetInfo(free_bytes, total_bytes); });
}

CUresult cuMemGetAddressRange(CUdeviceptr* start, size_t* bytes, CUdeviceptr pointer) {
  return in_context([&] { return cudaEmulatorGetAllocation(as_pointer(start), bytes, pointer_to(pointer)); });
}

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr pointer) {
  return run(Needs::kInit, [&] { return get_attribute(value, attribute, pointer); });
}

CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr pointer, size_t bytes, unsigned flags) {
  return in_context([&] { return cudaStreamAttachMemAsync(stream, pointer_to(pointer), bytes, flags); });
}

}  // extern "C"
