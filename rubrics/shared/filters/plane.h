// Pictures and masks of one channel in doubles, and the filters on them that the references are made of.
#pragma once

#include <algorithm>
#include <vector>

#include "grader/support/array.h"

namespace lab::filters {

struct Plane {
  int rows = 0;
  int cols = 0;
  std::vector<double> values = std::vector<double>(static_cast<size_t>(rows) * cols);

  [[nodiscard]] double& at(int row, int col) { return values[row * cols + col]; }
  [[nodiscard]] double at(int row, int col) const { return values[row * cols + col]; }
  /// The value of the nearest place inside.
  [[nodiscard]] double clamped(int row, int col) const {
    return at(std::clamp(row, 0, rows - 1), std::clamp(col, 0, cols - 1));
  }
  bool operator==(const Plane&) const = default;
};

/// The plane whose values are `value(row, col)`.
template <typename Value>
Plane make_plane(int rows, int cols, const Value& value) {
  Plane plane{rows, cols};
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) plane.at(row, col) = value(row, col);
  }
  return plane;
}

Plane plane_of(const Array& array, size_t channel = 0);
/// In floats.
Array array_of(const Plane& plane);

double sum_of(const Plane& plane);
Plane absolute(Plane plane);
Plane scaled(Plane plane, double factor);
Plane transposed(const Plane& plane);

/// The weighted sum under `mask`, centred on each pixel and not flipped, with a clamped border. Its sides are odd.
Plane correlate(const Plane& picture, const Plane& mask);

/// One row of 2 * radius + 1 samples of a bell curve that is 1 at its centre.
Plane bell_curve(double sigma, int radius);
/// The same, scaled to add up to 1.
Plane gaussian_weights(double sigma, int radius);
Plane gaussian_blur(const Plane& picture, double sigma, int radius);

}  // namespace lab::filters
