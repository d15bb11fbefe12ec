// Working out, from a wrong picture or spectrum, how the kernels were put together.
#pragma once

#include "grader/exercise/exercise.h"

namespace lab::fft2d {

/// Tries the usual wrong sequences of kernels for the call in question, each at any scale.
std::optional<Finding> wrong_sequence(const Evidence& evidence);

}  // namespace lab::fft2d
