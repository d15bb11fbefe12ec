#include "grader/pipeline/compile/library.h"

#include <fmt/format.h>

#include <array>

#include "grader/pipeline/compile/attempts.h"
#include "grader/pipeline/compile/linker.h"
#include "grader/support/errors.h"
#include "grader/support/installation.h"
#include "grader/support/text.h"

namespace lab {
namespace {

struct WayOut {
  std::string_view symbol;
  std::string_view written;  ///< In the source.
};

constexpr auto kWaysOut = std::to_array<WayOut>({
    {"exit", "checkCudaErrors"},
    {"exit", "exit"},
    {"_exit", "_exit"},
    {"_Exit", "_Exit"},
    {"quick_exit", "quick_exit"},
    {"abort", "abort"},
    {"__assert_fail", "assert"},
});

std::string exports_flag(const Workspace& workspace, const std::string& file, const std::string& pattern) {
  write_file(workspace.folder() / file, fmt::format("{{ global: {}; local: *; }};\n", pattern));
  return "-Wl,--version-script=../" + file;
}

/// nvcc gives each __device__ function a host twin that calls exit, and that nothing calls. So the object is linked
/// alone first, which leaves only what its exported functions can reach.
std::string reachable_imports(const Workspace& workspace, const BuildRequest& request, const std::string& object) {
  const std::string library = "../reachable.so";
  const ProcessResult linked = run_tool({installation().host_compiler.string(), "-shared", "-Wl,--gc-sections",
                                         exports_flag(workspace, "reachable.map", "*your_*"), object, "-o", library},
                                        workspace, request.limits);
  if (!linked.succeeded()) throw LabError("Linking failed:\n" + linked.output);
  const ProcessResult listed =
      run_tool({installation().nm.string(), "--dynamic", "--undefined-only", library}, workspace, request.limits);
  if (!listed.succeeded()) throw LabError("nm failed:\n" + listed.output);
  return listed.output;
}

std::optional<Failure> ends_the_program(const Workspace& workspace, const std::string& imports) {
  std::optional<Failure> failure;
  for (const WayOut& way : kWaysOut) {
    if (!contains(imports, fmt::format(" {}@", way.symbol))) continue;
    const Location location = first_mention(workspace, fmt::format("{}(", way.written));
    failure = {Verdict::kRule,
               {{"ends-the-program",
                 fmt::format("This file calls {}, which would end the program that loaded the library.", way.written),
                 "A library tells its caller what failed, and lets the caller decide. Return a status instead.",
                 Severity::kError, location}}};
    if (!location.file.empty()) break;
  }
  return failure;
}

Executable library_of(const Workspace& workspace, BuildRequest request, const std::string& name) {
  std::vector<std::string> flags = flags_for_emulator(request.capability);
  if (request.gpu) flags = {"-arch=" + request.gpu->architecture};
  flags.insert(flags.end(), {"-O2", "-lineinfo", "-Xcompiler", "-g1,-fPIC,-ffunction-sections"});
  Compilation objects = compile(workspace, request, "library", Product::kObject, flags);
  if (!objects.failure) {
    objects.failure = ends_the_program(workspace, reachable_imports(workspace, request, objects.files.front()));
  }
  // CUDA keeps pointers into the library until the program ends, so it is never unloaded.
  request.link_flags = {"-shared", "-Wl,--gc-sections,-z,defs,-z,nodelete", "-Wl,-soname,lib" + name + ".so",
                        exports_flag(workspace, "exports.map", name + "_*")};
  return request.gpu ? link_native(workspace, request, objects) : link_emulated(workspace, request, objects);
}

}  // namespace

Build build_library(BuildRequest request, const std::string& name) {
  return build_as_needed(std::move(request), [&](Build& result, const BuildRequest& settled) {
    (settled.gpu ? result.native : result.emulated) = library_of(*result.workspace, settled, name);
  });
}

}  // namespace lab
