// Launching kernels, and asking about them.
#include <algorithm>
#include <span>
#include <vector>

#include "emulator/driver/calls.h"
#include "emulator/driver/modules.h"

namespace emu::driver {
namespace {

int with_kernel(const void* handle, const std::function<int(const void*)>& use) {
  const void* function = runtime_function(handle);
  return function != nullptr ? use(function) : CUDA_ERROR_INVALID_HANDLE;
}

/// Arguments may also come packed in one buffer, among the `extra` options.
int unpack(const void* function, void** extra, std::vector<char>& bytes, std::vector<void*>& arguments) {
  const char* buffer = nullptr;
  size_t given = 0;
  for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) buffer = static_cast<char*>(extra[1]);
    if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE) given = *static_cast<size_t*>(extra[1]);
  }
  std::vector<size_t> offsets;
  EmulatorParameter last{};
  cudaError_t code = cudaSuccess;
  while ((code = cudaEmulatorGetParameter(&last, function, offsets.size())) == cudaSuccess)
    offsets.push_back(last.offset);
  if (code != cudaErrorInvalidValue) return code;
  const size_t needed = last.offset + last.bytes;
  bytes.assign(buffer, buffer + given);
  bytes.resize(needed);
  for (const size_t offset : offsets) arguments.push_back(&bytes[offset]);
  if (given == needed) return CUDA_SUCCESS;
  // A GPU refuses too many bytes, and runs the kernel with too few.
  return refuse(given > needed ? CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES : CUDA_SUCCESS, "bad-launch",
                "The kernel's parameters take " + std::to_string(needed) + " bytes, but the launch gave it " +
                    std::to_string(given) + ".",
                "Compare the number of arguments, and the size of each, with the kernel's parameters.");
}

int launch(CUfunction handle, dim3 grid, dim3 block, unsigned shared_bytes, CUstream stream, void** arguments,
           void** extra, bool is_cooperative = false) {
  return with_kernel(handle, [&](const void* function) -> int {
    std::vector<char> bytes;
    std::vector<void*> unpacked;
    if (arguments == nullptr && extra != nullptr) {
      if (const int code = unpack(function, extra, bytes, unpacked)) return code;
      arguments = unpacked.data();
    }
    return (is_cooperative ? cudaLaunchCooperativeKernel : cudaLaunchKernel)(function, grid, block, arguments,
                                                                             shared_bytes, stream);
  });
}

int get_function_attribute(int* value, CUfunction_attribute attribute, const void* handle) {
  return with_kernel(handle, [&](const void* function) -> int {
    cudaFuncAttributes all{};
    if (const cudaError_t code = cudaFuncGetAttributes(&all, function)) return code;
    switch (attribute) {
      case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return give(value, all.maxThreadsPerBlock);
      case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return give(value, all.sharedSizeBytes);
      case CU_FUNC_ATTRIBUTE_NUM_REGS: return give(value, all.numRegs);
      case CU_FUNC_ATTRIBUTE_PTX_VERSION: return give(value, all.ptxVersion);
      case CU_FUNC_ATTRIBUTE_BINARY_VERSION: return give(value, all.binaryVersion);
      case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return give(value, all.maxDynamicSharedSizeBytes);
      case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: return give(value, all.preferredShmemCarveout);
      default: return give(value, 0);
    }
  });
}

int set_function_attribute(const void* handle, CUfunction_attribute attribute, int value) {
  return with_kernel(handle, [&](const void* function) {
    return cudaFuncSetAttribute(function, static_cast<cudaFuncAttribute>(attribute), value);
  });
}

int resident_blocks(int* blocks, CUfunction handle, int threads, size_t shared_bytes) {
  return with_kernel(handle, [&](const void* function) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes);
  });
}

/// The largest block with which the most threads are resident.
int best_block(int* grid, int* block, CUfunction handle, CUoccupancyB2DSize shared_for, size_t shared_bytes,
               int limit) {
  constexpr int kWarp = 32;
  constexpr int kLargest = 1024;
  int device = 0;
  int multiprocessors = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  std::pair best(0, 0);  // Blocks and threads.
  for (int threads = limit > 0 ? std::min(limit, kLargest) : kLargest; threads > 0;
       threads = (threads - 1) / kWarp * kWarp) {
    int blocks = 0;
    if (const int code =
            resident_blocks(&blocks, handle, threads, shared_for != nullptr ? shared_for(threads) : shared_bytes))
      return code;
    if (blocks * threads > best.first * best.second) best = {blocks, threads};
  }
  return give(grid, best.first * multiprocessors) | give(block, best.second);
}

}  // namespace
}  // namespace emu::driver

using namespace emu::driver;

extern "C" {

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void** arguments,
                        void** extra) {
  return in_context([&] {
    return launch(function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, stream, arguments,
                  extra);
  });
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                                   CUstream stream, void** arguments) {
  return in_context([&] {
    return launch(function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, stream, arguments,
                  nullptr, true);
  });
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* shape, CUfunction function, void** arguments, void** extra) {
  return in_context([&]() -> int {
    if (shape == nullptr) return CUDA_ERROR_INVALID_VALUE;
    bool is_cooperative = false;
    for (const CUlaunchAttribute& attribute : std::span(shape->attrs, shape->numAttrs)) {
      if (attribute.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) is_cooperative = attribute.value.cooperative != 0;
      if (attribute.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) cudaEmulatorUnsupported("thread block clusters");
    }
    return launch(function, {shape->gridDimX, shape->gridDimY, shape->gridDimZ},
                  {shape->blockDimX, shape->blockDimY, shape->blockDimZ}, shape->sharedMemBytes, shape->hStream,
                  arguments, extra, is_cooperative);
  });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  return in_context([&] { return get_function_attribute(value, attribute, function); });
}

CUresult cuKernelGetAttribute(int* value, CUfunction_attribute attribute, CUkernel kernel, CUdevice /*device*/) {
  return run(Needs::kInit, [&] { return get_function_attribute(value, attribute, kernel); });
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return in_context([&] { return set_function_attribute(function, attribute, value); });
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice /*device*/) {
  return run(Needs::kInit, [&] { return set_function_attribute(kernel, attribute, value); });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int threads,
                                                     size_t shared_bytes) {
  return in_context([&] { return resident_blocks(blocks, function, threads, shared_bytes); });
}

CUresult cuOccupancyMaxPotentialBlockSize(int* grid, int* block, CUfunction function, CUoccupancyB2DSize shared_for,
                                          size_t shared_bytes, int limit) {
  return in_context([&] { return best_block(grid, block, function, shared_for, shared_bytes, limit); });
}

// These change no result. PyCUDA sets the shape before each launch, and then passes it again.
CUresult cuFuncSetBlockShape(CUfunction /*function*/, int /*x*/, int /*y*/, int /*z*/) {
  return in_context([&] { return CUDA_SUCCESS; });
}

CUresult cuFuncSetCacheConfig(CUfunction /*function*/, CUfunc_cache /*preference*/) {
  return in_context([&] { return CUDA_SUCCESS; });
}

CUresult cuKernelSetCacheConfig(CUkernel /*kernel*/, CUfunc_cache /*preference*/, CUdevice /*device*/) {
  return run(Needs::kInit, [&] { return CUDA_SUCCESS; });
}

}  // extern "C"
