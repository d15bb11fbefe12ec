// The one thing that the grader does with the text of PTX. Everything else about it is the emulator's business.
#pragma once

#include <string>
#include <string_view>

namespace lab {

inline constexpr size_t kMaxPtxBytes = size_t{256} << 20;

/// Whether any instruction does arithmetic that finding an address does not call for: on floats, or by a constant
/// weight. A module without any can only move data about.
bool does_arithmetic(std::string_view ptx);

}  // namespace lab
