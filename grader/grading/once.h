// One case, on one back end, for no marks: what `lab run` and `lab profile` do.
#pragma once

#include <optional>

#include "grader/grading/answer.h"

namespace lab {

struct SingleRun {
  ExerciseResult result;
  Trial trial;      ///< Has no output if the answer did not get that far.
  Profile profile;  ///< Filled in under Mode::kCounted.
};

/// `gpu` is needed under Mode::kNative only.
SingleRun run_once(const Answer& answer, const Case& test, Mode mode, const std::optional<Gpu>& gpu);

}  // namespace lab
