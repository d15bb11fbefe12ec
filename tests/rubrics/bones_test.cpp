// The references of exercises 20 to 22, against values worked out by hand and against the phantom.
#include <gtest/gtest.h>

#include <cmath>

#include "rubrics/shared/clavicle/shoulder.h"

namespace lab::bones {
namespace {

using filters::make_plane;

TEST(ClavicleEdges, RampGivesItsGradientTimesItsValueDamped) {
  const Plane ramp = make_plane(21, 15, [](int row, int /*col*/) { return 0.04 * row; });
  // 0.04 x 0.4 = 0.016, and 0.016, 0.012 and 0.02 are the sides of a right triangle.
  EXPECT_NEAR(edge_map(ramp, 0.4, 0.012).at(10, 7), 0.8, 1e-12);
}

TEST(ClavicleEdges, FavourTheBorderThatHasTheirSlope) {
  const Plane falling = make_plane(41, 41, [](int row, int col) { return row >= col ? 1.0 : 0.5; });
  EXPECT_GT(edge_map(falling, 1, 1).at(20, 20), 2 * edge_map(falling, -1, 1).at(20, 20));
}

TEST(Radon, SumsColumnsAtMinusNinetyDegreesAndRowsAtZero) {
  const Rays rays = radon({2, 2, {1, 2, 4, 8}}, 2, 2);
  const std::vector<double> sums = {5, 10, 3, 12};
  for (size_t i = 0; i < sums.size(); ++i) EXPECT_NEAR(rays.sums.values[i], sums[i], 1e-12);
}

TEST(Radon, BestBandHasTheAngleAndWidthOfAStripe) {
  const Plane edges = make_plane(shoulder::kRows, shoulder::kCols, [](int row, int col) {
    const double offset = (row - 79.5) * std::cos(M_PI / 6) + (col - 62) * std::sin(M_PI / 6);
    return std::exp(-std::pow(offset - 5, 2)) - std::exp(-std::pow(offset - 25, 2));
  });
  const Plane sinogram = radon(edges, shoulder::kAngles, shoulder::kBins).sums;
  std::vector<Band> bands(shoulder::kAngles);
  for (int row = 0; row < shoulder::kAngles; ++row) bands[row] = best_band(sinogram, row, 10, 30);
  const Axis axis = main_axis(sinogram, bands);
  EXPECT_EQ(degrees_of(axis.row, shoulder::kAngles), -30);
  EXPECT_EQ(axis.band.upper, 101 + 5);
  EXPECT_EQ(axis.band.lower, 101 + 25);
}

TEST(Snake, SecondStepSpreadsTheFirstOnesPull) {
  // Only the left column has a slope, and only under the upper border.
  const Plane edges = make_plane(20, 2, [](int row, int col) { return col == 0 ? 0.1 * std::min(row, 8) : 0; });
  const Plane moved = move_snakes(edges, {2, 2, {3, 4, 15, 16}}, 1, {1, 0.25, 0.125}, 2);
  const std::vector<double> rows = {3.2 - 0.025 - 0.0125, 4.025, 15.0125, 16};
  for (size_t i = 0; i < rows.size(); ++i) EXPECT_NEAR(moved.values[i], rows[i], 1e-12);
}

TEST(Snake, MovesFromTheAxisOntoThePhantomsBorders) {
  const Phantom phantom = course_phantom();
  for (int side = 0; side < 2; ++side) {
    const Plane truth = true_snake(phantom, side);
    const auto distance = [&](const Plane& snake) {
      double sum = 0;
      for (size_t i = 0; i < truth.values.size(); ++i) sum += std::abs(snake.values[i] - truth.values[i]);
      return sum / truth.values.size();
    };
    const Plane edges = shoulder_of(phantom, side).edges;
    const Plane start = first_snake(edges);
    const double after = distance(move_snakes(edges, start, shoulder::kSpacing, shoulder::kForces, shoulder::kSteps));
    EXPECT_LT(after, 0.7);
    EXPECT_LT(after, distance(start));
  }
}

}  // namespace
}  // namespace lab::bones
