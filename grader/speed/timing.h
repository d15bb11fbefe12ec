// The grader's side of the timer: builds a contender with it, hands it plans, and believes only what checks out.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/pipeline/grade/answer.h"
#include "grader/speed/cpu_reference.h"
#include "grader/speed/timer/plan.h"

namespace lab {

/// Makes the request's program the timer. `call` is the file that holds its call_entry_point.
BuildRequest with_timer(BuildRequest request, const fs::path& call);

/// That file, for an exercise in a benchmark.
fs::path call_library(const Benchmark& benchmark, const Exercise& exercise);

/// A plan, and what its timed calls must give.
struct Heat {
  Plan plan;
  std::vector<Array> probes;
};

Heat heat_of(const Workload& workload, const CpuReference& cpu_reference);

/// At the benchmark's own size, or at its small one where a student's contract stops short of that.
Heat students_heat(const Benchmark& benchmark);

struct Timed {
  std::optional<TimeSummary> time;
  std::string reason;  ///< Why there is none.
  bool has_failed = false;
  bool is_our_failure = false;  ///< The machine's or the lab's, and so no ground for a mark.
  TimerReport report;
};

/// One result for each heat. They share a process, because starting a GPU is slow, until one of them ends it.
/// Mode::kOptimised serves to test this code with no GPU: such times mean nothing.
std::vector<Timed> run_heats(const Course& course, const Build& build, Mode mode, const std::vector<Heat>& heats);

/// Its first finding, as one line.
std::string reason_of(const Failure& failure);

}  // namespace lab
