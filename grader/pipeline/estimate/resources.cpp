#include "grader/pipeline/estimate/resources.h"

#include <fmt/format.h>

#include <cstdio>

#include "grader/pipeline/compile/compiler.h"
#include "grader/support/errors.h"
#include "grader/support/text.h"

namespace lab {

std::map<std::string, emu::KernelResources> parse_resources(std::string_view log) {
  constexpr std::string_view kFunction = "Function properties for ";
  std::map<std::string, emu::KernelResources> kernels;
  std::string function;
  for (const std::string_view line : split_lines(log)) {
    const std::string text(line);
    unsigned first = 0;
    unsigned second = 0;
    // NOLINTBEGIN(cert-err34-c,bugprone-unchecked-string-to-number-conversion): ptxas prints small numbers.
    if (contains(line, kFunction)) {
      function = line.substr(line.find(kFunction) + kFunction.size());
    } else if (std::sscanf(text.c_str(), " %*u bytes stack frame, %u bytes spill stores, %u", &first, &second) == 2) {
      kernels[function].spill_bytes = first + second;
    } else if (std::sscanf(text.c_str(), "ptxas info : Used %u registers", &first) == 1) {
      kernels[function].registers = first;
    }
    // NOLINTEND(cert-err34-c,bugprone-unchecked-string-to-number-conversion)
  }
  return kernels;
}

emu::EstimateRequest estimate_request(const Build& build, const emu::GpuFigures& gpu, const ProcessLimits& limits) {
  emu::EstimateRequest request{gpu};
  // The emulator's PTX cannot be assembled for an older GPU, whose needs are much the same.
  const bool is_older = gpu.architecture.size() == std::string_view("sm_80").size() && gpu.architecture < "sm_80";
  for (const fs::path& ptx : build.optimised_ptx) {
    std::vector<std::string> words = nvcc_command();
    words.insert(words.end(), {"-cubin", "-arch=" + (is_older ? "sm_80" : gpu.architecture), "-Xptxas=-v", ptx.string(),
                               "-o", ptx.string() + ".cubin"});
    ProcessResult result = run_tool(words, *build.workspace, limits);
    if (!result.succeeded()) {  // Its kernels may call functions of other files.
      words.emplace_back("-rdc=true");
      result = run_tool(words, *build.workspace, limits);
    }
    if (!result.succeeded())
      throw LabError(
          fmt::format("ptxas cannot assemble this for the {}: {}", gpu.name, trimmed(result.output).substr(0, 400)));
    request.kernels.merge(parse_resources(result.output));
  }
  return request;
}

}  // namespace lab
