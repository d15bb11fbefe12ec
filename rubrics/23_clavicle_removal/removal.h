// The removal on the CPU, right and in the usual wrong ways.
#pragma once

#include "grader/exercise/exercise.h"

namespace lab::removal {

inline constexpr const char* kTiesCase = "ties";

/// `band` is one row of slices, each with the three channels of a Slice.
Case make_case(std::string name, std::string_view group, Array picture, Array band, size_t first, size_t reach);

Expected reference(const Case& test);

std::vector<Mistake> mistakes();

}  // namespace lab::removal
