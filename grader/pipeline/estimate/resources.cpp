#include "grader/pipeline/estimate/resources.h"

#include <fmt/format.h>

#include "grader/pipeline/compile/compiler.h"
#include "grader/support/errors.h"
#include "grader/support/text.h"

namespace lab {

emu::EstimateRequest estimate_request(const Build& build, const emu::GpuFigures& gpu, const ProcessLimits& limits) {
  emu::EstimateRequest request{gpu};
  // The emulator's PTX cannot be assembled for an older GPU, whose needs are much the same.
  const bool is_older = gpu.architecture.size() == std::string_view("sm_80").size() && gpu.architecture < "sm_80";
  request.assembler = nvcc_command();
  request.assembler.insert(request.assembler.end(),
                           {"-cubin", "-arch=" + (is_older ? "sm_80" : gpu.architecture), "-Xptxas=-v"});
  for (const fs::path& ptx : build.optimised_ptx) {
    std::vector<std::string> words = request.assembler;
    words.insert(words.end(), {ptx.string(), "-o", ptx.string() + ".cubin"});
    ProcessResult result = run_tool(words, *build.workspace, limits);
    if (!result.succeeded()) {  // Its kernels may call functions of other files.
      words.emplace_back("-rdc=true");
      result = run_tool(words, *build.workspace, limits);
    }
    if (!result.succeeded())
      throw LabError(
          fmt::format("ptxas cannot assemble this for the {}: {}", gpu.name, trimmed(result.output).substr(0, 400)));
    request.kernels.merge(emu::parse_resources(result.output));
  }
  return request;
}

}  // namespace lab
