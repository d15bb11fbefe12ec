#include "grader/build/build.h"

#include <future>

#include "grader/base/installation.h"
#include "grader/build/compiler.h"
#include "grader/build/linker.h"

namespace lab {
namespace {

/// Tells a source that is wrong from one that is right for GPUs newer than the emulated one.
void excuse_newer_features(const Workspace& workspace, const BuildRequest& request, Failure& failure) {
  if (failure.verdict != Verdict::kCompileError || failure.findings.empty()) return;
  if (compile(workspace, request, "newer", Product::kObject, {"-arch=sm_90"}).failure) return;
  const Finding& first = failure.findings.front();
  failure = {
      Verdict::kUnsupported,
      {{"unsupported",
        "This builds only for GPUs newer than the emulated one, which has compute capability 7.5: " + first.message,
        "Run it on a GPU, or put the newer feature behind #if __CUDA_ARCH__ >= 800.", Severity::kError,
        first.location}}};
}

Executable build_emulated(const Workspace& workspace, const BuildRequest& request) {
  std::vector<std::string> flags = installation().emulator_flags;
  // With DWARF 5, some versions of addr2line put a member or inline function in the wrong file, and its lines are lost.
  flags.insert(flags.end(), {request.checked ? "-G" : "-lineinfo", "-Xcompiler", "-gdwarf-4,-g1"});
  Compilation objects = compile(workspace, request, "checked", Product::kObject, flags);
  if (objects.failure) excuse_newer_features(workspace, request, *objects.failure);
  return link_emulated(workspace, request, objects);
}

Compilation build_optimised(const Workspace& workspace, const BuildRequest& request) {
  std::vector<std::string> flags = installation().emulator_flags;
  flags.emplace_back("-lineinfo");
  return compile(workspace, request, "optimised", Product::kPtx, flags);
}

Executable build_native(const Workspace& workspace, const BuildRequest& request) {
  const std::vector<std::string> flags = {"-arch=" + request.gpu->architecture, "-O2", "-lineinfo", "-Xcompiler",
                                          "-g1"};
  return link_native(workspace, request, compile(workspace, request, "native", Product::kObject, flags));
}

}  // namespace

Build build(BuildRequest request) {
  Build result{std::make_unique<Workspace>(std::move(request.sources), request.include_folders, request.defines,
                                           request.sandboxed)};
  const Workspace& workspace = *result.workspace;
  result.emulated.failure = result.native.failure = reject_binary_files(workspace.sources());
  if (result.emulated.failure) return result;

  // A whole program may use OpenCV. nvcc finds the headers through this link, since their path may not suit a shell.
  if (request.harness.empty())
    fs::create_directory_symlink(installation().opencv_headers, workspace.folder() / "opencv");

  const std::launch when = request.side_by_side ? std::launch::async : std::launch::deferred;
  std::future<Compilation> optimised;
  std::future<Executable> native;
  if (request.emulated && request.optimised) {
    optimised = std::async(when, [&] { return build_optimised(workspace, request); });
  }
  if (request.gpu) native = std::async(when, [&] { return build_native(workspace, request); });
  if (request.emulated) result.emulated = build_emulated(workspace, request);

  if (optimised.valid()) {
    const Compilation ptx = optimised.get();
    for (const std::string& file : ptx.files) result.optimised_ptx.push_back(workspace.source_folder() / file);
    if (!result.emulated.failure) result.emulated.failure = ptx.failure;
  }
  if (native.valid()) result.native = native.get();
  return result;
}

}  // namespace lab
