// A sunset behind mountains: the still life's backdrop and its soft light.
#pragma once

#include "tools/pictures/canvas.h"

namespace pictures {

/// The light that arrives from a unit `direction`. y is up, and the sun sets a little to the right of +z.
Colour sky(const cv::Vec3f& direction);

}  // namespace pictures
