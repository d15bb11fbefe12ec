// The second picture: fireworks on black, so that adding it to the still life makes a double exposure.
#pragma once

#include <opencv2/core.hpp>

namespace pictures {

cv::Mat3b paint_fireworks();

}  // namespace pictures
