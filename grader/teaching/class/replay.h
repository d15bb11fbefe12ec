// Grading a stored answer again, for a mark that is disputed. It writes nothing.
#pragma once

#include <optional>
#include <string>

#include "grader/pipeline/compile/gpu.h"
#include "grader/teaching/class/run.h"
#include "grader/teaching/class/run_folder.h"

namespace lab {

struct Replay {
  ExerciseResult result;
  std::string comparison;  ///< Whether it agrees with the record, and what has changed since, in whole sentences.
};

/// With the recorded seed, and the grader and the course as they are now.
Replay replay(const Course& course, const RunFolder& folder, const RunExercise& exercise, const Student& student,
              const std::optional<Gpu>& gpu, bool sandboxed);

}  // namespace lab
