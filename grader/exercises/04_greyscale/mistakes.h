// Working out, from a wrong grey picture, what formula made it.
#pragma once

#include <array>

#include "grader/exercise/exercise.h"

namespace lab::greyscale {

/// Of red, green, blue and alpha, in thousandths, so that the exact grey is a ratio of whole numbers.
inline constexpr std::array<int, 4> kThousandths = {299, 587, 114, 0};

/// Fits a weighted sum of the channels to the output. Where one fits, its weights and offset name the mistake.
std::optional<Finding> wrong_sum(const Evidence& evidence);

/// Channels above 127 were read as negative numbers.
std::optional<Finding> signed_bytes(const Evidence& evidence);

}  // namespace lab::greyscale
