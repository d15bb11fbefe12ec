// What `lab run fft2d` does with a picture: pads it, makes a gain from the options, and draws the results.
#pragma once

#include "grader/exercise/exercise.h"

namespace lab::fft2d {

/// The filter's call. Throws UsageError for an option that makes no sense.
Case case_from_picture(const PictureInput& input);

/// The filtered picture, with its spectrum and the gain as extras.
Showing show(const PictureInput& input, const Compute& compute);

}  // namespace lab::fft2d
