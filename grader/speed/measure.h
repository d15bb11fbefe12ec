// One run of `lab bench`. All that is slow and not timed is done first, on every core; then one thing runs at a time.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "grader/exercise/benchmark.h"
#include "grader/pipeline/grade/answer.h"
#include "grader/speed/result.h"

namespace lab {

/// Told what is about to be done.
using BenchProgress = std::function<void(const std::string&)>;

/// A contender that is absent or fails gets a reason in place of its time, and the others go on. With no GPU the
/// emulator stands in, which serves to test this code: such times mean nothing.
BenchResult measure(const Course& course, const std::vector<const Benchmark*>& benchmarks,
                    const std::optional<Gpu>& gpu, const BenchProgress& progress);

}  // namespace lab
