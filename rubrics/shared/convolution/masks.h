// What `lab run` does with --mask.
#pragma once

#include <string>

#include "grader/exercise/exercise.h"

namespace lab::filters {

/// Filters the picture with the mask that the user named, or the one in their file, or else `default_mask`.
Showing show_convolution(const PictureInput& input, const Compute& compute, const std::string& default_mask);

}  // namespace lab::filters
