#include <cstdio>
#include <sstream>

#include "emulator/report/gpu.h"

namespace emu {

std::map<std::string, KernelResources> parse_resources(const std::string& log) {
  constexpr std::string_view kFunction = "Function properties for ";
  std::map<std::string, KernelResources> kernels;
  std::string function;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    unsigned first = 0;
    unsigned second = 0;
    // NOLINTBEGIN(cert-err34-c,bugprone-unchecked-string-to-number-conversion): ptxas prints small numbers.
    if (const size_t at = line.find(kFunction); at != std::string::npos) {
      function = line.substr(at + kFunction.size());
    } else if (std::sscanf(line.c_str(), " %*u bytes stack frame, %u bytes spill stores, %u", &first, &second) == 2) {
      kernels[function].spill_bytes = first + second;
    } else if (std::sscanf(line.c_str(), "ptxas info : Used %u registers", &first) == 1) {
      kernels[function].registers = first;
    }
    // NOLINTEND(cert-err34-c,bugprone-unchecked-string-to-number-conversion)
  }
  return kernels;
}

}  // namespace emu
