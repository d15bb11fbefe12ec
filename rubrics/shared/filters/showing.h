// From a user's picture to the planes that a filter takes, and back.
#pragma once

#include <functional>
#include <vector>

#include "rubrics/shared/filters/plane.h"

namespace lab::filters {

/// Grey, or red, green and blue, from 0 to 1. A large picture is shrunk to kMaxFloatPixels.
std::vector<Plane> channels_of(const Array& picture);
Plane grey_of(const Array& picture);

/// A picture of 8 bits, with a channel for each plane: 0 is black and 1 is white.
Array drawn(const std::vector<Plane>& channels);

/// Draws what `filter` makes of each channel.
Array drawn(std::vector<Plane> channels, const std::function<Plane(const Plane&)>& filter);

}  // namespace lab::filters
