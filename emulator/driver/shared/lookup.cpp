// For programs that find the functions of libcuda.so.1 while they run.
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "emulator/driver/calls.h"

namespace {

/// The symbol that a program of that CUDA version would be linked with. Usually it is the latest.
void* function_named(const std::string& name, int version) {
  struct Change {
    std::string_view name;
    int since;
    const char* suffix;
  };
  constexpr auto kChangedParameters = std::to_array<Change>({{"cuCtxCreate", 12050, "_v4"},
                                                             {"cuCtxCreate", 11040, "_v3"},
                                                             {"cuCtxCreate", 0, "_v2"},
                                                             {"cuCtxGetDevice", 13000, "_v2"},
                                                             {"cuCtxGetDevice", 0, ""},
                                                             {"cuCtxSynchronize", 13000, "_v2"},
                                                             {"cuCtxSynchronize", 0, ""},
                                                             {"cuStreamGetCtx", 12050, "_v2"},
                                                             {"cuStreamGetCtx", 0, ""},
                                                             {"cuGetProcAddress", 12000, "_v2"},
                                                             {"cuGetProcAddress", 0, ""}});
  void* library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  const auto* change = std::ranges::find_if(
      kChangedParameters, [&](const Change& each) { return each.name == name && each.since <= version; });
  if (change != kChangedParameters.end()) return dlsym(library, (name + change->suffix).c_str());
  void* latest = dlsym(library, (name + "_v2").c_str());
  return latest != nullptr ? latest : dlsym(library, name.c_str());
}

}  // namespace

using namespace emu::driver;

extern "C" {

CUresult cuGetProcAddress_v2(const char* symbol, void** function, int version, cuuint64_t /*flags*/,
                             CUdriverProcAddressQueryResult* status) {
  if (symbol == nullptr || function == nullptr) return CUDA_ERROR_INVALID_VALUE;
  *function = function_named(symbol, version);
  give(status, *function != nullptr ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
  return CUDA_SUCCESS;
}

/// NVIDIA's own code reaches the driver through these tables, which are not documented. Its compilers only look for a
/// cache there, and do without.
CUresult cuGetExportTable(const void** /*table*/, const CUuuid* /*id*/) {
  Dl_info caller{};
  const std::string_view library = dladdr(__builtin_return_address(0), &caller) != 0 ? caller.dli_fname : "";
  const auto is_caller = [&](const char* name) { return library.find(name) != std::string::npos; };
  return run(Needs::kNothing, [&] {
    if (std::ranges::none_of(std::array{"/libnvrtc", "/libnvJitLink", "/libnvvm"}, is_caller))
      cudaEmulatorUnsupported(
          "code that brings NVIDIA's own runtime or libraries with it, as CuPy, PyTorch and JAX do");
    return CUDA_ERROR_NOT_SUPPORTED;
  });
}

}  // extern "C"
