// The course's main picture: three labelled balls, glass and marbles on a terrace at sunset.
#pragma once

#include <opencv2/core.hpp>

namespace pictures {

cv::Mat3b paint_still_life();

}  // namespace pictures
