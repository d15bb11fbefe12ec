// The removal on the CPU.
#pragma once

#include "grader/exercise/exercise.h"

namespace lab::removal {

/// `band` is one row of slices, each with the three channels of a Slice.
Case make_case(std::string name, std::string_view group, Array picture, Array band, size_t first, size_t reach);

Expected reference(const Case& test);

}  // namespace lab::removal
