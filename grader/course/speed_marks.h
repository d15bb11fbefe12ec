// The [speed] table of course.toml: marks for GPU time, as a ratio to the solution's.
#pragma once

#include <optional>

#include "grader/course/course.h"
#include "grader/exercise/benchmark.h"

namespace lab {

struct SpeedMarks {
  double marks = 0;
  double ratio = 1.25;  ///< The most times as long as the solution that earns them.
  const Benchmark* benchmark = nullptr;
};

/// Nothing if the course gives none for this exercise. Throws UsageError.
std::optional<SpeedMarks> speed_marks(const Course& course, const Exercise& exercise);

}  // namespace lab
