// Shared by the exercises that work out each float of the output from the inputs at the same place.
#pragma once

#include <functional>
#include <string>

#include "grader/exercise/exercise.h"

namespace lab {

/// The exact value of one element of the output.
using Formula = std::function<double(const Case&, size_t index)>;

/// A reference that accepts `formula`'s value to within `tolerance` of its size.
std::function<Expected(const Case&)> within_relative(Formula formula, double tolerance);

/// The mistake of computing `formula` instead.
Mistake computes(Formula formula, std::string kind, std::string message, std::string advice);

/// A list in and a list out, both in `memory`: d_in and d_out, or h_in and h_out.
Case list_case(std::string name, std::string_view group, Memory memory, Array input);

/// An element of a case's first buffer.
inline double in(const Case& test, size_t index) { return test.array(0).get(index); }

/// An 8-bit picture as floats from 0 to `white`, in `shape`.
Array as_floats(const Array& picture, Shape shape, double white = 1);

/// Floats take four times the room of bytes, and several arrays are needed, so larger pictures are shrunk to this.
inline constexpr size_t kMaxFloatPixels = size_t{2048} * 2048;

}  // namespace lab
