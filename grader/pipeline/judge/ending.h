// Whether a program ran cleanly, before anyone looks at what it computed.
#pragma once

#include <optional>

#include "grader/pipeline/execute/run.h"

namespace lab {

/// The emulator found an error, or the process was stopped by a signal or a limit. Its exit status is not judged.
std::optional<Failure> judge_execution(const Execution& execution);

/// The same, or the entry point did not come back with its buffers.
std::optional<Failure> judge_ending(const JobRun& run);

}  // namespace lab
