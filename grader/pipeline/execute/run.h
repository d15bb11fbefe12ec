// The second stage: calling an answer with a job's inputs, in a process of its own, and fetching what it left.
#pragma once

#include <string>
#include <vector>

#include "grader/exercise/job.h"
#include "grader/pipeline/execute/execution.h"

namespace lab {

struct JobRun {
  Execution execution;
  std::vector<Array> arrays;  ///< Each buffer after the call. Empty if the call did not come back.
  std::string setup_error;    ///< These two are the harness's replies of the same names.
  std::string call_error;
  Timing timing;
};

/// For the emulator. emulator/report/options.h explains the first four.
struct RunOptions {
  uint64_t max_steps = 0;
  uint64_t sample_steps = 0;
  std::string order;
  unsigned multiprocessors = 0;
  bool with_writers = false;  ///< Whether to note who wrote each cell of the output.
  const emu::EstimateRequest* estimate = nullptr;
  const emu::TraceRequest* trace = nullptr;
};

JobRun run_job(const Build& build, Mode mode, const Job& job, const ProcessLimits& limits, const RunOptions& options);

/// All in one process, each with its share of `limits`. Ends with the first job that did not come back.
std::vector<JobRun> run_jobs(const Build& build, Mode mode, const std::vector<const Job*>& jobs, ProcessLimits limits,
                             const RunOptions& options = {});

}  // namespace lab
