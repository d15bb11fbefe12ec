// Pictures in a terminal, for those who work over SSH.
#pragma once

#include <string>
#include <vector>

#include "grader/output/style.h"
#include "grader/support/array.h"

namespace lab {

/// Pictures of one size, side by side, two pixels to a character. Empty without colour.
std::string preview(const std::vector<Captioned>& pictures, const Style& style);

}  // namespace lab
