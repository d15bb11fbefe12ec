// The steps that a point takes to escape, and how far rounding can change their number.
#pragma once

#include "grader/exercise/exercise.h"

namespace lab::julia {

inline constexpr int kMostSteps = 200;
inline constexpr double kEscaped = 1000;

struct Point {
  double re = 0;
  double im = 0;
};

/// The lesson's constant.
inline constexpr Point kSpirals{-0.8, 0.156};

/// The entry point's arguments.
struct View {
  size_t rows = 0;
  size_t cols = 0;
  Point c;
  Point centre;
  double scale = 0;

  /// Fractions of a row or a column are allowed.
  [[nodiscard]] Point point(double row, double col) const;
};

View view_of(const Case& test);

/// For each pixel, the count in doubles, and the range of counts that any evaluation in floats could give.
Expected expected_steps(const Case& test);

}  // namespace lab::julia
