// Contexts. All those of one device share its memory here.
#include "emulator/driver/contexts.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>
#include <vector>

#include "emulator/driver/calls.h"

// NOLINTNEXTLINE(readability-identifier-naming): cuda.h declares it.
struct CUctx_st {
  int device = 0;
  bool is_primary = false;
  unsigned flags = 0;
  std::atomic<int> users = 0;
};

namespace emu::driver {
namespace {

struct Contexts {
  std::atomic<bool> is_initialised = false;
  std::mutex mutex;
  std::deque<CUctx_st> all;
};

Contexts& contexts() {
  static auto& instance = *new Contexts;
  return instance;
}

/// This thread's. The last is current.
std::vector<CUcontext>& stack() {
  thread_local auto& own = *new std::vector<CUcontext>;
  return own;
}

CUcontext current() { return stack().empty() ? nullptr : stack().back(); }

/// Null if there is no such device.
CUcontext context_on(int device, bool is_primary) {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess || device < 0 || device >= count) return nullptr;
  const std::scoped_lock lock(contexts().mutex);
  for (CUctx_st& known : contexts().all) {
    if (is_primary && known.is_primary && known.device == device) return &known;
  }
  CUctx_st& made = contexts().all.emplace_back();
  made.device = device;
  made.is_primary = is_primary;
  return &made;
}

int with_primary(CUdevice device, const std::function<int(CUctx_st&)>& use) {
  CUcontext context = context_on(device, true);
  return context != nullptr ? use(*context) : CUDA_ERROR_INVALID_DEVICE;
}

int push(CUcontext context) {
  if (context == nullptr) return CUDA_ERROR_INVALID_VALUE;
  stack().push_back(context);
  return cudaSetDevice(context->device);
}

int create(CUcontext* result, unsigned flags, CUdevice device) {
  CUcontext context = context_on(device, false);
  if (context == nullptr) return CUDA_ERROR_INVALID_DEVICE;
  context->flags = flags;
  context->users = 1;
  return result != nullptr ? push(*result = context) : CUDA_ERROR_INVALID_VALUE;
}

/// The last context of a device takes the device's memory with it.
int release(CUcontext context, int users) {
  if (context == nullptr || context->users == 0) return CUDA_ERROR_INVALID_CONTEXT;
  context->users -= users;
  if (context->users > 0) return CUDA_SUCCESS;
  if (!context->is_primary) std::erase(stack(), context);
  const std::scoped_lock lock(contexts().mutex);
  const auto is_in_use = [&](const CUctx_st& each) { return each.device == context->device && each.users > 0; };
  if (std::ranges::any_of(contexts().all, is_in_use)) return CUDA_SUCCESS;
  cudaSetDevice(context->device);
  return cudaDeviceReset();
}

}  // namespace

bool is_initialised() { return contexts().is_initialised; }

CUcontext enter_context(bool has_used_runtime) {
  int device = 0;
  cudaGetDevice(&device);
  if (has_used_runtime && (current() == nullptr || (current()->is_primary && current()->device != device))) {
    if (current() != nullptr) stack().pop_back();
    stack().push_back(context_on(device, true));
  }
  static std::once_flag runtime_is_a_user;
  if (has_used_runtime) std::call_once(runtime_is_a_user, [&] { ++context_on(device, true)->users; });
  if (current() != nullptr && current()->device != device) cudaSetDevice(current()->device);
  return current();
}

}  // namespace emu::driver

using namespace emu::driver;

extern "C" {

CUresult cuInit(unsigned flags) {
  return run(Needs::kNothing, [&] {
    contexts().is_initialised = true;
    return flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
  });
}

// Toolkits differ in which of these three cuCtxCreate stands for.
CUresult cuCtxCreate_v2(CUcontext* context, unsigned flags, CUdevice device) {
  return run(Needs::kInit, [&] { return create(context, flags, device); });
}

CUresult cuCtxCreate_v3(CUcontext* context, CUexecAffinityParam* /*affinities*/, int /*count*/, unsigned flags,
                        CUdevice device) {
  return run(Needs::kInit, [&] { return create(context, flags, device); });
}

#if CUDA_VERSION >= 12050
CUresult cuCtxCreate_v4(CUcontext* context, CUctxCreateParams* /*parameters*/, unsigned flags, CUdevice device) {
  return run(Needs::kInit, [&] { return create(context, flags, device); });
}
#endif

CUresult cuCtxDestroy(CUcontext context) {
  return run(Needs::kInit, [&] { return release(context, context != nullptr ? context->users.load() : 0); });
}

CUresult cuCtxAttach(CUcontext* context, unsigned /*flags*/) {
  return in_context([&] {
    ++current()->users;
    return give(context, current());
  });
}

CUresult cuCtxDetach(CUcontext context) {
  return run(Needs::kInit, [&] { return release(context, 1); });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return run(Needs::kInit, [&] {
    return with_primary(device, [&](CUctx_st& primary) {
      ++primary.users;
      return give(context, &primary);
    });
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return run(Needs::kInit,
             [&] { return with_primary(device, [&](CUctx_st& primary) { return release(&primary, 1); }); });
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  return run(Needs::kInit, [&] {
    return with_primary(device, [&](CUctx_st& primary) {
      cudaSetDevice(primary.device);
      return cudaDeviceReset();
    });
  });
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
  return run(Needs::kInit,
             [&] { return with_primary(device, [&](CUctx_st& primary) { return give(&primary.flags, flags); }); });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* is_active) {
  return run(Needs::kInit, [&] {
    return with_primary(
        device, [&](CUctx_st& primary) { return give(flags, primary.flags) | give(is_active, primary.users > 0); });
  });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return run(Needs::kInit, [&] { return push(context); });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  return run(Needs::kInit, [&]() -> int {
    if (current() == nullptr) return CUDA_ERROR_INVALID_CONTEXT;
    give(context, current());
    stack().pop_back();
    return CUDA_SUCCESS;
  });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return run(Needs::kInit, [&] {
    if (current() != nullptr) stack().pop_back();
    return context != nullptr ? push(context) : CUDA_SUCCESS;
  });
}

// Programs call these to find out whether there is a context, so the lack of one is no mistake.
CUresult cuCtxGetCurrent(CUcontext* context) {
  return run(Needs::kInit, [&] { return give(context, current()); });
}

CUresult cuCtxGetDevice_v2(CUdevice* device, CUcontext context) {
  return run(Needs::kInit, [&] {
    if (context == nullptr) context = current();
    return context != nullptr ? give(device, context->device) : CUDA_ERROR_INVALID_CONTEXT;
  });
}

CUresult cuCtxGetDevice(CUdevice* device) { return cuCtxGetDevice_v2(device, nullptr); }

CUresult cuStreamGetCtx(CUstream /*stream*/, CUcontext* context) {
  return in_context([&] { return give(context, current()); });
}

CUresult cuCtxSynchronize() {
  return in_context([&] { return cudaDeviceSynchronize(); });
}

CUresult cuCtxSynchronize_v2(CUcontext context) {
  return run(Needs::kInit, [&] {
    if (context != nullptr) cudaSetDevice(context->device);
    return cudaDeviceSynchronize();
  });
}

CUresult cuCtxGetFlags(unsigned* flags) {
  return in_context([&] { return give(flags, current()->flags); });
}

CUresult cuCtxGetApiVersion(CUcontext /*context*/, unsigned* version) {
  return in_context([&] {
    constexpr unsigned kLatestChange = 3020;
    return give(version, kLatestChange);
  });
}

CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
  return in_context([&] { return cudaDeviceGetLimit(value, static_cast<cudaLimit>(limit)); });
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return in_context([&] { return cudaDeviceSetLimit(static_cast<cudaLimit>(limit), value); });
}

CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  return in_context([&] { return cudaDeviceGetStreamPriorityRange(least, greatest); });
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  return in_context([&] { return cudaDeviceEnablePeerAccess(peer != nullptr ? peer->device : -1, flags); });
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  return in_context([&] { return cudaDeviceDisablePeerAccess(peer != nullptr ? peer->device : -1); });
}

// These tune a real GPU, and change no result.
CUresult cuCtxSetCacheConfig(CUfunc_cache /*preference*/) {
  return in_context([&] { return CUDA_SUCCESS; });
}

CUresult cuCtxGetCacheConfig(CUfunc_cache* preference) {
  return in_context([&] { return give(preference, CU_FUNC_CACHE_PREFER_NONE); });
}

CUresult cuCtxSetSharedMemConfig(CUsharedconfig /*banks*/) {
  return in_context([&] { return CUDA_SUCCESS; });
}

CUresult cuCtxGetSharedMemConfig(CUsharedconfig* banks) {
  return in_context([&] { return give(banks, CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE); });
}

}  // extern "C"
