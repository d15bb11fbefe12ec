#include "rubrics/shared/filters/plane.h"

#include <cmath>
#include <numeric>

namespace lab::filters {

Plane plane_of(const Array& array, size_t channel) {
  const Shape& shape = array.shape;
  return make_plane(shape.rows, shape.cols,
                    [&](int row, int col) { return array.get((row * shape.cols + col) * shape.channels + channel); });
}

Array array_of(const Plane& plane) {
  Array array(Scalar::kF32, {static_cast<size_t>(plane.rows), static_cast<size_t>(plane.cols)});
  for (size_t i = 0; i < array.size(); ++i) array.set(i, plane.values[i]);
  return array;
}

double sum_of(const Plane& plane) { return std::accumulate(plane.values.begin(), plane.values.end(), 0.0); }

Plane absolute(Plane plane) {
  for (double& value : plane.values) value = std::abs(value);
  return plane;
}

Plane scaled(Plane plane, double factor) {
  for (double& value : plane.values) value *= factor;
  return plane;
}

Plane transposed(const Plane& plane) {
  return make_plane(plane.cols, plane.rows, [&](int row, int col) { return plane.at(col, row); });
}

Plane correlate(const Plane& picture, const Plane& mask) {
  // With the border written out once, the inner loop has nothing to clamp.
  const Plane padded = make_plane(picture.rows + mask.rows - 1, picture.cols + mask.cols - 1, [&](int row, int col) {
    return picture.clamped(row - mask.rows / 2, col - mask.cols / 2);
  });
  Plane result{picture.rows, picture.cols};
  for (int row = 0; row < picture.rows; ++row) {
    double* sums = &result.at(row, 0);
    for (int i = 0; i < mask.rows; ++i) {
      for (int j = 0; j < mask.cols; ++j) {
        const double weight = mask.at(i, j);
        const double* pixels = &padded.values[(row + i) * padded.cols + j];
        for (int col = 0; col < picture.cols; ++col) sums[col] += weight * pixels[col];
      }
    }
  }
  return result;
}

Plane bell_curve(double sigma, int radius) {
  return make_plane(1, 2 * radius + 1,
                    [&](int /*row*/, int col) { return std::exp(-std::pow((col - radius) / sigma, 2) / 2); });
}

Plane gaussian_weights(double sigma, int radius) {
  const Plane bell = bell_curve(sigma, radius);
  return scaled(bell, 1 / sum_of(bell));
}

Plane gaussian_blur(const Plane& picture, double sigma, int radius) {
  const Plane weights = gaussian_weights(sigma, radius);
  return correlate(correlate(picture, weights), transposed(weights));
}

}  // namespace lab::filters
