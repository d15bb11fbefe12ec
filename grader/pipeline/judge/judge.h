// The third stage: a verdict on each case, and from those the verdict on the answer.
#pragma once

#include <memory>
#include <vector>

#include "grader/exercise/exercise.h"
#include "grader/pipeline/execute/run.h"
#include "grader/pipeline/result.h"

namespace lab {

inline constexpr const char* kRepeatedCall = "repeated-call";

/// One case, run and judged.
struct Trial {
  const Case* test = nullptr;
  Execution execution;
  Verdict verdict = Verdict::kPass;
  std::vector<Finding> findings;  ///< A wrong output's cause is not among them: only one trial is diagnosed.

  /// These three are empty unless the call came back.
  Array output;
  Expected expected;
  CellMask wrong;
  Timing timing;
  std::optional<Finding> cause;              ///< Where the way in which the case was run explains its failure.
  std::shared_ptr<const Case> other_output;  ///< The same case, where the wrong output is not its first.

  [[nodiscard]] bool has_output() const { return !wrong.empty(); }
  [[nodiscard]] Evidence evidence() const { return {other_output ? *other_output : *test, expected, output, wrong}; }
};

Trial judge_case(const Exercise& exercise, const Case& test, JobRun run);

/// Fills in the verdict, the findings and the smallest failure from `trials`, which go from small to large.
void conclude(const Exercise& exercise, const std::vector<Trial>& trials, ExerciseResult& result);

/// The same for a case that was run by itself.
void conclude_alone(const Exercise& exercise, Trial trial, ExerciseResult& result);

}  // namespace lab
