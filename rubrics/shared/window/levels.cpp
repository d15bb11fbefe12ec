#include "rubrics/shared/window/levels.h"

#include <algorithm>
#include <cmath>

namespace lab::window {
namespace {

constexpr double kWhite = 255;

/// Integers are exact. In floats the differences are too, and a product and a quotient, in either order, err by under
/// 0.00004. Taking 256 for 255 moves a level by up to 1.
constexpr double kTolerance = 0.001;

double clamped(double level) { return std::clamp(level, 0.0, kWhite); }

}  // namespace

Expected expected_words(const Array& values, Window window) {
  Expected expected(Array(Scalar::kU8, {values.shape.rows, values.shape.cols, kWordBytes}));
  for (size_t pixel = 0; pixel < values.size(); ++pixel) {
    // One rounding, so that a whole number comes out whole.
    const double scaled = kWhite * (values.get(pixel) - window.low);
    const double level = window.high == window.low ? 0 : clamped(scaled / (window.high - window.low));
    for (size_t c = 0; c < kAlpha; ++c) expected.set_floor_within(kWordBytes * pixel + c, level, kTolerance);
    expected.set_floor_within(kWordBytes * pixel + kAlpha, kWhite, 0);
  }
  return expected;
}

CellMask wrong_words(const Case& test, const Expected& expected, const Array& output) {
  CellMask wrong = outside_range(test, expected, output);
  for (size_t pixel = 0; pixel < wrong.size(); ++pixel) {
    const std::byte* word = &output.bytes[kWordBytes * pixel];
    if (word[0] != word[1] || word[0] != word[2]) wrong[pixel] = true;
  }
  return wrong;
}

Array draw_words(const Case& test, const Array& words) {
  Array picture(Scalar::kU8, {test.canvas.rows, test.canvas.cols, 3});
  for (size_t pixel = 0; pixel < picture.shape.cells(); ++pixel)
    std::reverse_copy(&words.bytes[kWordBytes * pixel], &words.bytes[kWordBytes * pixel + kAlpha],
                      &picture.bytes[3 * pixel]);
  return picture;
}

Array values_of(const Array& picture) {
  const size_t channels = picture.shape.channels;
  Array values(Scalar::kU16, {picture.shape.rows, picture.shape.cols});
  for (size_t pixel = 0; pixel < values.size(); ++pixel) {
    const auto channel = [&](size_t c) { return picture.get(channels * pixel + c); };
    values.set(pixel, channels == 1 ? channel(0) : (299 * channel(0) + 587 * channel(1) + 114 * channel(2)) / 1000);
  }
  return values;
}

Window window_round(const Array& values) {
  Window own{values.get(0), values.get(0)};
  for (size_t i = 0; i < values.size(); ++i)
    own = {std::min(own.low, values.get(i)), std::max(own.high, values.get(i))};
  return own;
}

}  // namespace lab::window
