// How a case carries ragged rows. Its input and output are tables with a line for each row; past the row's length, a
// line holds zeros. call.cpp makes the structs out of that, and turns them back.
#pragma once

#include <cstddef>
#include <limits>

namespace lab::ragged {

/// The order of the buffers.
inline constexpr size_t kInput = 0;
inline constexpr size_t kOutput = 1;
inline constexpr size_t kLengths = 2;

/// The one parameter says which function to call.
inline constexpr double kFixedPart = 1;
inline constexpr double kRaggedPart = 2;

/// Only the tables come back from the student's process. So where an answer has overwritten the caller's pointers,
/// call.cpp fills the whole output with one of these, which no case's doubling gives.
inline constexpr float kOutputRepointed = std::numeric_limits<float>::lowest();
inline constexpr float kInputRepointed = std::numeric_limits<float>::max();

}  // namespace lab::ragged
