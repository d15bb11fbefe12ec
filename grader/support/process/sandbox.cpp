#include "grader/support/process/sandbox.h"

#include <fmt/format.h>

#include <sstream>

#include "grader/support/errors.h"
#include "grader/support/installation.h"
#include "grader/support/process/toolchain.h"
#include "grader/support/text.h"

namespace lab {
namespace {

using Words = std::vector<std::string>;

void add_mounts(Words& words, const char* how, const std::vector<fs::path>& paths) {
  for (const fs::path& path : paths) words.insert(words.end(), {how, path.string(), path.string()});
}

void add_gpu(Words& words) {
  std::vector<fs::path> devices;
  for (const fs::directory_entry& entry : fs::directory_iterator("/dev")) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with("nvidia") || name == "dxg") devices.push_back(entry.path());  // dxg is WSL2's.
  }
  add_mounts(words, "--dev-bind", devices);
  add_mounts(words, "--ro-bind-try", {"/sys/bus", "/sys/devices", "/sys/module"});
}

std::string advice_for(std::string_view complaint) {
  if (contains(complaint, "namespace") || contains(complaint, "uid map") || contains(complaint, "RTM_NEWADDR") ||
      contains(complaint, "Operation not permitted") || contains(complaint, "Permission denied")) {
    return "This machine, or the container that this runs in, does not let bubblewrap make namespaces. "
           "docs/instructor/sandbox.md says what to ask of its administrator.";
  }
  return "If the toolchain has parts in other folders, name them in LAB_SANDBOX_PATHS. See docs/instructor/sandbox.md.";
}

}  // namespace

Command wrap_in_sandbox(const Command& command, const Sandbox& sandbox) {
  build_part("monitor");
  const fs::path bubblewrap = find_program("bwrap");
  if (bubblewrap.empty()) {
    throw LabError("The sandbox needs bwrap, which is not on the PATH. Install the package bubblewrap.");
  }
  const std::vector<fs::path> toolchain = toolchain_paths();
  Words words = {bubblewrap.string(),
                 "--unshare-all",
                 "--cap-drop",
                 "ALL",
                 "--new-session",
                 "--die-with-parent",
                 "--as-pid-1",
                 "--proc",
                 "/proc",
                 "--dev",
                 "/dev",
                 "--tmpfs",
                 "/tmp"};
  add_mounts(words, "--ro-bind", toolchain);
  add_mounts(words, "--ro-bind", sandbox.readable);
  add_mounts(words, "--bind", sandbox.writable);
  if (sandbox.has_gpu) add_gpu(words);
  const ProcessLimits& limits = command.limits;
  words.insert(words.end(), {"--remount-ro", "/dev", "--remount-ro", "/", "--chdir",
                             command.folder.empty() ? "/tmp" : command.folder.string(),
                             (installation().libraries / "monitor").string(),
                             fmt::format("{} {} {} {} {}", limits.cpu_seconds, limits.wall_seconds, limits.memory_bytes,
                                         limits.output_bytes, limits.file_bytes)});
  words.insert(words.end(), command.words.begin(), command.words.end());

  // The monitor keeps the real limits. This one is for a monitor that has stopped, on a machine however busy.
  const unsigned backstop = limits.wall_seconds == 0 ? 0 : 100 * limits.wall_seconds;
  Command outer{.words = std::move(words),
                .environment = command.environment,
                .limits = {.wall_seconds = backstop},
                .while_waiting = command.while_waiting,
                .inherits_environment = false};
  outer.environment.merge(toolchain_environment(toolchain));
  outer.environment.insert({"HOME", "/tmp"});
  return outer;
}

ProcessResult unwrap_result(const ProcessResult& outer, const ProcessLimits& limits) {
  const size_t mark = outer.output.find(kMonitorMark);
  const size_t line_end = outer.output.find('\n', mark);
  if (!outer.succeeded() || line_end == std::string::npos) {
    constexpr size_t kMostCharacters = 300;
    const std::string complaint(trimmed(std::string_view(outer.output).substr(0, std::min(mark, kMostCharacters))));
    if (complaint.empty()) throw LabError("The sandbox was stopped from outside. Has the machine run out of memory?");
    throw LabError(fmt::format("The sandbox could not start: \"{}\". {}", complaint, advice_for(complaint)));
  }
  ProcessResult result{.output = outer.output.substr(line_end + 1), .limits = limits};
  int ending = 0;
  std::istringstream(outer.output.substr(mark + kMonitorMark.size(), line_end - mark)) >> ending >> result.code;
  result.ending = static_cast<Ending>(ending);
  return result;
}

std::optional<std::string> sandbox_problem() {
  const Installation& lab = installation();
  try {
    // Preprocessing nothing takes nvcc, the host's compiler and the headers of both.
    const ProcessResult trial = run_process({.words = {lab.nvcc.string(), "-ccbin", lab.host_compiler.string(), "-E",
                                                       "-x", "cu", "/dev/null", "-o", "/tmp/trial"},
                                             .sandbox = Sandbox{}});
    if (trial.succeeded()) return std::nullopt;
    return fmt::format("nvcc does not work in the sandbox: \"{}\". {}", trimmed(trial.output), advice_for(""));
  } catch (const LabError& error) {
    return error.what();
  }
}

}  // namespace lab
