// All that the three convolution exercises share: one contract, so one set of cases, reference and mistakes.
#pragma once

#include "grader/exercise/exercise.h"
#include "rubrics/shared/filters/mistakes.h"

namespace lab::filters {

/// Of the mask in the reference case, on which rules and efficiency are judged.
inline constexpr int kCountedMaskSide = 7;

/// Where the three differ.
struct Convolution {
  std::string default_mask;                      ///< For `lab run` with no --mask.
  std::function<void(Inquiry&)> add_deviations;  ///< The mistakes that only this way of doing it can make, if any.
};

/// Completes `exercise`, which brings its rules and measures.
Exercise convolution_exercise(Exercise exercise, const Convolution& convolution);

/// The buffers are the picture, the output and the mask.
Case convolution_case(std::string name, std::string_view group, const Plane& picture, const Plane& mask);

}  // namespace lab::filters
