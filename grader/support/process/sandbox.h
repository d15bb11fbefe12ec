// Bubblewrap round a command, with our monitor inside it. docs/instructor/sandbox.md says what that promises.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "grader/support/files.h"
#include "grader/support/process/process.h"

namespace lab {

inline constexpr unsigned kMaxSandboxTasks = 256;  ///< Processes and threads, together.
inline constexpr size_t kMaxSandboxScratchBytes = 64 * kMegabyte;

/// The monitor prints this, the Ending and the code as numbers, a line feed, and then what the command printed.
inline constexpr std::string_view kMonitorMark = "lab-monitor: ";

/// Why no sandbox can start on this machine, and how to mend that, in whole sentences. It tries one.
std::optional<std::string> sandbox_problem();

/// These two are run_process's halves. Both throw LabError where the sandbox itself fails.
Command wrap_in_sandbox(const Command& command, const Sandbox& sandbox);
ProcessResult unwrap_result(const ProcessResult& outer, const ProcessLimits& limits);

}  // namespace lab
