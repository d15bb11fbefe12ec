// Near the set's edge a step magnifies any error, so no fixed tolerance is both fair and strict. Instead each pixel
// carries a running bound: a disc about its exact z that holds the z of every evaluation in floats. If w is within e of
// z, then w^2 is within e (2 |z| + e) of z^2, and each step's own rounding adds to that. The count can be any from the
// step at which the disc first reaches past the escape radius to that at which all of it has.
#include "rubrics/07_julia/orbit.h"

#include <algorithm>
#include <cmath>

namespace lab::julia {
namespace {

/// The largest relative error of one rounding to float. The doubles below err 2^29 times less, which the margins cover.
constexpr double kUnit = 0x1p-24;

/// Of scale + |centre|. Each part of the point takes up to five roundings, as in centre - scale + (col + 0.5) * pixel.
constexpr double kPointError = 8 * kUnit;

/// Of |z|^2 + |c|. The real part errs by up to 4 units, as (re - im) (re + im) + c, and the imaginary by up to 3.
/// Fusing a product with a sum only saves a rounding.
constexpr double kStepError = 5 * kUnit;

/// Of |z|, whether it is compared squared or through a square root.
constexpr double kTestError = 4 * kUnit;

double magnitude(Point z) { return std::sqrt(z.re * z.re + z.im * z.im); }

struct Counts {
  int low = kMostSteps;
  int best = kMostSteps;
  int high = kMostSteps;
};

Counts counts_of(Point z, Point c, double error) {
  const double radius = std::sqrt(kEscaped);
  const double c_size = magnitude(c);
  Counts counts;
  double size = magnitude(z);
  int steps = 0;
  for (; steps < kMostSteps; ++steps) {
    const double most = size + error;
    if (most > radius * (1 - kTestError)) counts.low = std::min(counts.low, steps);
    if (size > radius) break;
    // A disc larger than the escape circle says nothing more, and must not overflow.
    error = std::min(error * (size + most) + kStepError * (most * most + c_size), kEscaped * kEscaped);
    z = {z.re * z.re - z.im * z.im + c.re, 2 * z.re * z.im + c.im};
    size = magnitude(z);
  }
  counts.best = steps;

  // The exact z has gone. Follow the point of the disc that is nearest to the origin.
  for (double least = size - error; steps < kMostSteps && least > 1; ++steps) {
    if (least > radius * (1 + kTestError)) {
      counts.high = steps;
      break;
    }
    least = least * least * (1 - kStepError) - c_size * (1 + kStepError);
  }
  return counts;
}

}  // namespace

Point View::point(double row, double col) const {
  const double half_pixel = scale / std::max(rows, cols);
  return {centre.re + half_pixel * (2 * col + 1 - cols), centre.im - half_pixel * (2 * row + 1 - rows)};
}

View view_of(const Case& test) {
  const std::vector<double>& numbers = test.job.parameters;
  const Shape& shape = test.output().shape();
  return {shape.rows, shape.cols, {numbers.at(0), numbers.at(1)}, {numbers.at(2), numbers.at(3)}, numbers.at(4)};
}

Expected expected_steps(const Case& test) {
  const View view = view_of(test);
  const double error = kPointError * (view.scale + magnitude(view.centre));
  Expected expected(test.array(0));
  for (size_t cell = 0; cell < expected.best.size(); ++cell) {
    const size_t pixel = test.output().enlarged_cell(cell);
    const size_t row = pixel / view.cols;
    const Counts counts = counts_of(view.point(row, pixel % view.cols), view.c, error);
    expected.low.set(cell, counts.low);
    expected.best.set(cell, counts.best);
    expected.high.set(cell, counts.high);
  }
  return expected;
}

}  // namespace lab::julia
