// Exercises 20 to 22 on the CPU, in doubles. Their headers under problem_sets/ say what each computes.
#pragma once

#include <vector>

#include "problem_sets/22_snake/snake.h"
#include "rubrics/shared/filters/plane.h"

namespace lab::bones {

using filters::Plane;

Plane edge_map(const Plane& image, double slope, double knee);

/// Two sinograms: the sums, and how many of each ray's samples touch a pixel.
struct Rays {
  Plane sums;
  Plane samples;
};

Rays radon(const Plane& image, int angles, int bins);

/// Of that row of a sinogram.
inline double degrees_of(int row, int angles) { return -90 + 180.0 * row / angles; }

struct Band {
  int upper = 0;
  int lower = 0;
};

inline double score_of(const Plane& sinogram, int row, Band band) {
  return sinogram.at(row, band.upper) - sinogram.at(row, band.lower);
}

Band best_band(const Plane& sinogram, int row, int min_width, int max_width);

/// Each pair of rows of `start` is a snake.
Plane move_snakes(const Plane& edges, const Plane& start, int spacing, SnakeForces forces, int steps);

}  // namespace lab::bones
