// Grades the mutants of the solutions. Each must fail, or be listed with the reason why it is still right.
#pragma once

#include <functional>

#include "grader/pipeline/grade/grade.h"
#include "grader/teaching/authoring/mutants.h"

namespace lab {

struct Subject {
  const Assignment* assignment = nullptr;
  Mutant mutant;
  bool is_listed = false;  ///< In the exercise's equivalent_mutants.toml.
};

/// Throws UsageError if the list has a mistake, or names a mutant that does not exist.
std::vector<Subject> subjects_of(const Course& course, const Assignment& assignment);

enum class Fate : uint8_t {
  kCaught,
  kEquivalent,
  kInvalid,  ///< It does not compile, so it tests nothing.
  // Each of the rest is a problem.
  kSurvived,
  kListedButCaught,
  kFailsOnlyOnGpu,
  kUnjudged,
};

using FateHandler = std::function<void(const Subject&, Fate, const ExerciseResult&)>;

/// On all cores. With a GPU, those that pass on the emulator run there too. `handle` gets one call at a time.
void survey(const Course& course, const std::vector<Subject>& subjects, uint32_t seed, const std::optional<Gpu>& gpu,
            const FateHandler& handle);

}  // namespace lab
