// Where the pixels lie in a case's two buffers. Each buffer is a grid of bytes, a step wide, that holds the padding or
// the larger picture too, so that a write there is seen.
#pragma once

#include "grader/exercise/exercise.h"

namespace lab::invert {

inline constexpr size_t kAlpha = 3;

struct Rows {
  size_t first = 0;
  size_t step = 0;

  [[nodiscard]] size_t at(size_t row, size_t byte) const { return first + row * step + byte; }
};

struct Layout {
  Shape picture;
  Rows in;
  Rows out;

  /// The bytes of one row's pixels.
  [[nodiscard]] size_t width() const { return picture.cols * picture.channels; }
};

inline Layout layout_of(const Case& test) {
  const auto number = [&](size_t index) { return static_cast<size_t>(test.job.parameters.at(index)); };
  return {
      {number(0), number(1), number(2)}, {number(3), test.array(0).shape.cols}, {number(4), test.array(1).shape.cols}};
}

inline int inverted(int value, size_t channel) { return channel == kAlpha ? value : 255 - value; }

}  // namespace lab::invert
