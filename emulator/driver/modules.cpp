// Modules, libraries and linking. The emulator runs PTX, so that is what a linker gives in place of a cubin.
#include "emulator/driver/modules.h"

#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>

#include "emulator/driver/calls.h"
#include "emulator/driver/grid_sync.h"

// NOLINTNEXTLINE(readability-identifier-naming): cuda.h declares it.
struct CUlinkState_st {
  std::string ptx;
};

namespace emu::driver {
namespace {

/// A CUmodule or a CUlibrary. Unloading frees nothing, since findings may still point into its code.
struct Image {
  std::string ptx;
  std::map<int, void*> by_device;
};

struct Images {
  std::mutex mutex;
  std::map<const void*, std::pair<Image*, std::string>> kernels;  ///< By handle.
};

Images& images() {
  static auto& instance = *new Images;
  return instance;
}

const void*& latest_kernel() {
  thread_local const void* function = nullptr;
  return function;
}

/// Empty after an error, which is then in `code`.
std::string ptx_in(const void* image, int& code) {
  code = image == nullptr ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
  const char* text = static_cast<const char*>(image);
  if (image == nullptr || std::strstr(text, ".version ") != nullptr) return image == nullptr ? "" : text;
  size_t bytes = 0;
  code = cudaEmulatorUnpackFatbin(&text, &bytes, image);
  return {text, bytes};
}

int with_file(const char* path, const std::function<int(const void*)>& use) {
  std::ostringstream contents;
  if (path == nullptr || !(contents << std::ifstream(path).rdbuf())) return CUDA_ERROR_FILE_NOT_FOUND;
  return use(contents.str().c_str());
}

int on_current_device(const void* handle, const std::function<int(void*)>& use) {
  if (handle == nullptr) return CUDA_ERROR_INVALID_HANDLE;
  Image& image = *static_cast<Image*>(const_cast<void*>(handle));
  int device = 0;
  cudaGetDevice(&device);
  const std::scoped_lock lock(images().mutex);
  void*& module = image.by_device[device];
  const cudaError_t code = module != nullptr ? cudaSuccess : cudaEmulatorLoadModule(&module, image.ptx.c_str());
  return code != cudaSuccess ? code : use(module);
}

template <class Handle>
int load(Handle* handle, const void* contents) {
  int code = CUDA_SUCCESS;
  std::string ptx = ptx_in(contents, code);
  if (code != CUDA_SUCCESS) return code;
  if (ptx.find("cudaCGSynchronize") != std::string::npos) ptx += kGridSyncPtx;
  auto* image = new Image{std::move(ptx)};
  return on_current_device(image, [&](void*) { return give(handle, reinterpret_cast<Handle>(image)); });
}

/// A kernel's handle is what the runtime knows it by, on the device that first asked for it.
template <class Handle>
int find_kernel(Handle* handle, void* image, const char* name) {
  return on_current_device(image, [&](void* module) -> int {
    const void* function = nullptr;
    if (const cudaError_t code = cudaEmulatorFindKernel(&function, module, name != nullptr ? name : "")) return code;
    images().kernels[latest_kernel() = function] = {static_cast<Image*>(image), name};
    return give(handle, static_cast<Handle>(const_cast<void*>(function)));
  });
}

int find_variable(CUdeviceptr* address, size_t* bytes, void* image, const char* name) {
  return on_current_device(image, [&](void* module) {
    return cudaEmulatorFindVariable(as_pointer(address), bytes, module, name != nullptr ? name : "");
  });
}

int add_to_link(CUlinkState link, CUjitInputType type, const void* contents) {
  if (link == nullptr) return CUDA_ERROR_INVALID_HANDLE;
  // The usual one is cudadevrt, whose functions the emulator has. A call of any other's is `unsupported`.
  if (type == CU_JIT_INPUT_LIBRARY) return CUDA_SUCCESS;
  int code = CUDA_SUCCESS;
  link->ptx += ptx_in(contents, code) + '\n';
  return code;
}

/// Nothing is logged.
void clear_logs(unsigned count, const CUjit_option* options, void** values) {
  for (unsigned i = 0; i < count; ++i) {
    if (options[i] == CU_JIT_INFO_LOG_BUFFER || options[i] == CU_JIT_ERROR_LOG_BUFFER)
      give(static_cast<char*>(values[i]), 0);
    if (options[i] == CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES || options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
      values[i] = nullptr;
  }
}

}  // namespace

const void* runtime_function(const void* handle) {
  std::unique_lock lock(images().mutex);
  const auto found = images().kernels.find(handle);
  if (found == images().kernels.end()) return nullptr;
  const auto [image, name] = found->second;
  lock.unlock();
  const void* function = nullptr;
  on_current_device(
      image, [&, &name = name](void* module) { return cudaEmulatorFindKernel(&function, module, name.c_str()); });
  return function != nullptr ? function : handle;  // After a fault, the call that follows fails by itself.
}

}  // namespace emu::driver

using namespace emu::driver;

extern "C" {

/// The handle that this thread was last given, which PyCUDA keeps to itself.
const void* cudaEmulatorLatestKernel() { return latest_kernel(); }

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return in_context([&] { return load(module, image); });
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
  return in_context([&] { return load(module, image); });
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count, CUjit_option* options, void** values) {
  return in_context([&] {
    clear_logs(count, options, values);
    return load(module, image);
  });
}

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return in_context([&] { return with_file(path, [&](const void* image) { return load(module, image); }); });
}

CUresult cuModuleUnload(CUmodule /*module*/) {
  return run(Needs::kInit, [&] { return CUDA_SUCCESS; });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return in_context([&] { return find_kernel(function, module, name); });
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* bytes, CUmodule module, const char* name) {
  return in_context([&] { return find_variable(address, bytes, module, name); });
}

CUresult cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option* options, void** values, unsigned count,
                           CUlibraryOption* /*own_options*/, void** /*own_values*/, unsigned /*own_count*/) {
  return run(Needs::kInit, [&] {
    clear_logs(count, options, values);
    return load(library, image);
  });
}

CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* path, CUjit_option* options, void** values,
                               unsigned count, CUlibraryOption* /*own_options*/, void** /*own_values*/,
                               unsigned /*own_count*/) {
  return run(Needs::kInit, [&] {
    clear_logs(count, options, values);
    return with_file(path, [&](const void* image) { return load(library, image); });
  });
}

CUresult cuLibraryUnload(CUlibrary /*library*/) {
  return run(Needs::kInit, [&] { return CUDA_SUCCESS; });
}

CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name) {
  return run(Needs::kInit, [&] { return find_kernel(kernel, library, name); });
}

CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library) {
  return in_context([&] { return give(module, reinterpret_cast<CUmodule>(library)); });
}

CUresult cuLibraryGetGlobal(CUdeviceptr* address, size_t* bytes, CUlibrary library, const char* name) {
  return in_context([&] { return find_variable(address, bytes, library, name); });
}

CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel) {
  return in_context([&] { return give(function, reinterpret_cast<CUfunction>(kernel)); });
}

CUresult cuLinkCreate(unsigned count, CUjit_option* options, void** values, CUlinkState* link) {
  return in_context([&] {
    clear_logs(count, options, values);
    if (link != nullptr) *link = new CUlinkState_st;
    return link != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
  });
}

CUresult cuLinkAddData(CUlinkState link, CUjitInputType type, void* data, size_t bytes, const char* /*name*/,
                       unsigned /*count*/, CUjit_option* /*options*/, void** /*values*/) {
  return in_context([&]() -> int {
    if (data == nullptr) return CUDA_ERROR_INVALID_VALUE;
    return add_to_link(link, type, std::string(static_cast<const char*>(data), bytes).c_str());
  });
}

CUresult cuLinkAddFile(CUlinkState link, CUjitInputType type, const char* path, unsigned /*count*/,
                       CUjit_option* /*options*/, void** /*values*/) {
  return in_context(
      [&] { return with_file(path, [&](const void* contents) { return add_to_link(link, type, contents); }); });
}

CUresult cuLinkComplete(CUlinkState link, void** image, size_t* bytes) {
  return in_context([&]() -> int {
    if (link == nullptr) return CUDA_ERROR_INVALID_HANDLE;
    give(bytes, link->ptx.size() + 1);
    return give(image, link->ptx.data());
  });
}

CUresult cuLinkDestroy(CUlinkState link) {
  return run(Needs::kInit, [&] {
    delete link;
    return CUDA_SUCCESS;
  });
}

}  // extern "C"
