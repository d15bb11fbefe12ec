// The second stage: calling an answer with a job's inputs, in a process of its own, and fetching what it left.
#pragma once

#include <string>
#include <vector>

#include "grader/data/job.h"
#include "grader/run/execution.h"

namespace lab {

struct JobRun {
  Execution execution;
  std::vector<Array> arrays;  ///< Each buffer after the call. Empty if the call did not come back.
  std::string setup_error;    ///< These two are the harness's replies of the same names.
  std::string call_error;
  Timing timing;
};

/// `with_writers` has the emulator note who wrote each cell of the output.
JobRun run_job(const Build& build, Mode mode, const Job& job, const ProcessLimits& limits, uint64_t max_steps,
               bool with_writers = false);

/// All in one process, because starting a GPU is slow. Ends with the first job that did not come back.
std::vector<JobRun> run_jobs_natively(const Build& build, const std::vector<const Job*>& jobs, ProcessLimits limits);

}  // namespace lab
