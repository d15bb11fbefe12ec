#include "grader/pipeline/compile/emulation.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "grader/support/files.h"
#include "grader/support/installation.h"
#include "grader/support/text.h"

namespace lab {

int emulated_capability(const std::vector<int>& wanted) {
  return !wanted.empty() && wanted.back() < kNewerCapability ? kOlderCapability : kNewerCapability;
}

std::vector<std::string> emulator_flags(int capability) {
  std::vector<std::string> flags = {fmt::format("-arch=compute_{}", capability)};
  std::ranges::copy_if(installation().emulator_flags, std::back_inserter(flags),
                       [](const std::string& flag) { return !flag.starts_with("-arch"); });
  return flags;
}

void write_emulator_headers(const fs::path& folder) {
  update_file(folder / "crt/host_runtime.h", R"(// Written by CUDA Image Lab.
// Relocatable device code registers itself through a function that nvlink would define. Here it is the emulator's.
#pragma GCC system_header
#include_next <crt/host_runtime.h>
#ifdef __REGISTERFUNCNAME
#undef __REGISTERFUNCNAME
#define __REGISTERFUNCNAME(id) cudaEmulatorRegisterLinkedBinary
extern "C" void cudaEmulatorRegisterLinkedBinary(void (*)(void**), void*, void*, void (*)(void*));
#endif
)");
}

void update_file(const fs::path& file, std::string_view contents) {
  std::error_code missing;
  if (fs::file_size(file, missing) != contents.size() || read_file(file, contents.size()) != contents)
    write_file(file, contents);
}

bool may_need_newer_device(std::string_view ptx) {
  constexpr std::array kSigns = {"redux.", "cp.async", "mbarrier.", "mma.",    "bf16",    "tf32",
                                 ".NaN",   ".relu",    "L2::",      "min.f16", "max.f16", "f16x2.f32"};
  return std::ranges::any_of(kSigns, [&](const char* sign) { return contains(ptx, sign); });
}

}  // namespace lab
