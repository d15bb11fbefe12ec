// Causes in which the right values are in the wrong places.
#pragma once

#include <optional>

#include "grader/exercise/exercise.h"

namespace lab {

/// transposed, flipped or shifted.
std::optional<Finding> misplaced(const Evidence& evidence);

}  // namespace lab
