// Running a built program, and collecting what the emulator saw.
#pragma once

#include <cstdint>
#include <vector>

#include "emulator/report/report.h"
#include "emulator/report/trace.h"
#include "emulator/report/writers.h"
#include "grader/pipeline/compile/build.h"
#include "grader/support/process/process.h"

namespace lab {

enum class Mode : uint8_t {
  kChecked,    ///< The -G build on the emulator, with every checker.
  kScreened,   ///< The optimised build on the emulator, with every checker.
  kOptimised,  ///< The same, with bounds checks alone.
  kCounted,    ///< The same, with counters.
  kNative,     ///< On the GPU.
};

struct Execution {
  Mode mode = Mode::kChecked;
  ProcessResult process;
  std::vector<Finding> findings;  ///< Errors first.
  std::vector<emu::Launch> launches;
  std::vector<emu::BufferUse> buffers;
  std::vector<emu::Round> rounds;
  emu::OutputOrigin origin;
  std::optional<emu::CallEstimate> call;
  emu::Writers writers;  ///< Of a job's output, where they were asked for.
  emu::Trace trace;      ///< Likewise.
};

/// `command.words` holds the arguments alone. `max_steps` is the emulator's bound on a kernel; zero is its default.
/// `replies` are the files that the program must be able to write, even in the sandbox.
Execution execute(const Build& build, Mode mode, Command command, uint64_t max_steps = 0,
                  std::vector<fs::path> replies = {});

/// Makes the emulator estimate each launch of `command`.
void ask_for_estimate(const emu::EstimateRequest& request, const Build& build, Command& command);

/// Makes the emulator trace `command`, and returns the file that the program must be able to write.
fs::path ask_for_trace(emu::TraceRequest request, const Build& build, Command& command);
emu::Trace read_trace(const fs::path& file);

/// Fills in what the emulator has reported of the latest run, even if that was interrupted.
void add_report(const Build& build, Execution& execution);

/// A file that the student's process wrote. Empty unless it is an ordinary file of at most `max_bytes`.
std::string read_untrusted(const fs::path& file, size_t max_bytes);

}  // namespace lab
