// Any buffer of any case as a picture, whether or not it holds one.
#pragma once

#include <vector>

#include "grader/exercise/exercise.h"

namespace lab {

/// How a buffer's cells lie under its picture, row by row. The last row may be short.
struct Layout {
  size_t rows = 0;
  size_t cols = 0;
  bool is_chart = false;  ///< Each row is a band of bars.
};

/// Buffers whose cells lie alike, so that one probe serves them all.
struct Surface {
  Layout layout;
  std::vector<const Buffer*> inputs;
};

/// The output's first, with the inputs that match it. Then one for each other input.
std::vector<Surface> surfaces_of(const Exercise& exercise, const Case& test);

/// The exercise's own drawing where it has one that fits. Otherwise from black to white over the range of `expected`.
Array output_picture(const Exercise& exercise, const Case& test, const Array& output, const Array& expected);
Array input_picture(const Exercise& exercise, const Case& test, const Buffer& input, const Layout& layout);

}  // namespace lab
