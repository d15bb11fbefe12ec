// The classic wrong outputs of `camera`. Each must hold for every frame.
#pragma once

#include "grader/exercise/exercise.h"

namespace lab::camera {

/// The end of each frame, or half of each band, was not copied back.
std::optional<Finding> not_copied_back(const Evidence& evidence);

/// Every band shows the first band's pixels.
std::optional<Finding> band_repeated(const Evidence& evidence);

/// Every frame went through the first frame's window.
std::optional<Finding> stale_window(const Evidence& evidence);

/// One of the mistakes of `window`.
std::optional<Finding> wrong_pixels(const Evidence& evidence);

}  // namespace lab::camera
