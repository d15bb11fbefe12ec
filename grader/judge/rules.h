// Right answers that dodge the exercise. These catch shortcuts, not forgery, and accuse only on firm evidence.
#pragma once

#include <optional>

#include "grader/exercise/exercise.h"
#include "grader/run/run.h"

namespace lab {

/// `arrays` are the case's buffers after the call.
std::optional<Finding> changed_input(const Case& test, const std::vector<Array>& arrays);

/// What is known of a case that an answer got right.
struct WorkDone {
  const Execution& counted;
  bool right_without_kernels = false;  ///< The hollow run got it right too.
  bool kernels_do_arithmetic = true;
};

/// The kernels did not make the output from the input.
std::optional<Finding> computed_on_host(const Case& test, const WorkDone& work);

}  // namespace lab
