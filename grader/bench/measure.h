// Builds each contender of a benchmark, checks its output, and only then times it.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "grader/bench/result.h"
#include "grader/exercise/benchmark.h"
#include "grader/grading/answer.h"

namespace lab {

/// Told what is about to be timed.
using BenchProgress = std::function<void(const std::string&)>;

/// Throws LabError if a contender does not build, or gives a wrong output before or while it is timed. With no GPU the
/// emulator stands in, which serves to test this code: such times mean nothing.
BenchRow measure_row(const Course& course, const Benchmark& benchmark, const std::optional<Gpu>& gpu,
                     const BenchProgress& progress);

/// Every row, and a device copy to compare them with.
BenchResult measure(const Course& course, const std::vector<const Benchmark*>& benchmarks, const Gpu& gpu,
                    const BenchProgress& progress);

}  // namespace lab
