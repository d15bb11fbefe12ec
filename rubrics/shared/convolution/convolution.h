// All that the three convolution exercises share: one contract, so one set of cases and one reference.
#pragma once

#include "grader/exercise/exercise.h"
#include "rubrics/shared/filters/plane.h"

namespace lab::filters {

/// Of the mask in the reference case, on which rules and efficiency are judged.
inline constexpr int kCountedMaskSide = 7;

/// Completes `exercise`, which brings its rules and measures. `default_mask` is for `lab run` with no --mask.
Exercise convolution_exercise(Exercise exercise, const std::string& default_mask);

/// The buffers are the picture, the output and the mask.
Case convolution_case(std::string name, std::string_view group, const Plane& picture, const Plane& mask);

}  // namespace lab::filters
