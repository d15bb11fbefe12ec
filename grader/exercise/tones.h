// Shared by the exercises that measure a picture's tones: the steps around their entry points, and their charts.
#pragma once

#include "grader/support/array.h"

namespace lab {

/// One channel, with as many bits as the picture has.
Array tones_of(const Array& picture);

/// `low` becomes 0 and `high` the largest value of `scalar`, which has 8 or 16 bits. Fractions are dropped, and what
/// lies outside is clamped. Unless `low` is below `high`, all is 0.
Array stretched(const Array& tones, double low, double high, Scalar scalar);

/// The same, between the darkest and the brightest of the tones.
Array stretched(const Array& tones, Scalar scalar);

/// A list with one count for each value that the type of `tones` can hold.
Array counts_of(const Array& tones);

/// A bar for each of 256 values, over a scale from black to white. A bar of `tallest` reaches the top.
Array tone_chart(const Array& values, double tallest);

/// The largest value of an array.
double largest_in(const Array& array);

}  // namespace lab
