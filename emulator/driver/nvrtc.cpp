// Stands between a program and NVIDIA's NVRTC, which still does the compiling. It asks for PTX with line numbers, and
// hands that out in place of a cubin. nvrtc.h is not included, since a toolkit need not have it.
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <string>
#include <vector>

#include "emulator/driver/source_strings.h"
#include "emulator/include/library_work.h"
#include "emulator/report/options.h"

namespace {

template <class... Arguments>
int call_nvidias(const char* name, Arguments... arguments) {
  void* function = dlsym(RTLD_NEXT, name);
  if (function == nullptr) cudaEmulatorUnsupported("NVRTC, which this toolkit lacks");
  return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Those that choose the target or the debug information.
bool is_replaced(std::string_view option) {
  constexpr std::array kStarts = {"-arch",     "--gpu-architecture",   "-G",    "--device-debug",
                                  "-lineinfo", "--generate-line-info", "-dlto", "--dlink-time-opt"};
  return std::ranges::any_of(kStarts, [&](const char* start) { return option.starts_with(start); });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's.
extern "C" {

int nvrtcCreateProgram(void** program, const char* source, const char* name, int headers, const char* const* contents,
                       const char* const* names) {
  const std::string files = setting(emu::option::kSources);
  if (source != nullptr && !files.empty()) source = cudaEmulatorPlaceSource(source, files.c_str());
  return call_nvidias(__func__, program, source, name, headers, contents, names);
}

int nvrtcCompileProgram(void* program, int count, const char* const* given) {
  std::vector<const char*> options = {"-arch=compute_80", setting(emu::option::kOptimise).empty() ? "-G" : "-lineinfo"};
  std::ranges::remove_copy_if(std::span(given, count), std::back_inserter(options), is_replaced);
  return call_nvidias(__func__, program, static_cast<int>(options.size()), options.data());
}

int nvrtcGetPTXSize(void* program, size_t* bytes);
int nvrtcGetPTX(void* program, char* ptx);
int nvrtcGetCUBINSize(void* program, size_t* bytes) { return nvrtcGetPTXSize(program, bytes); }
int nvrtcGetCUBIN(void* program, char* image) { return nvrtcGetPTX(program, image); }
}
// NOLINTEND(readability-identifier-naming)
