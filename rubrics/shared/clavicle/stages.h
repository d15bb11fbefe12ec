// Exercises 20 to 22 on the CPU, in doubles. Their headers under problem_sets/ say what each computes. Each can also
// make one classic deviation, by which the grader knows that deviation in an answer.
#pragma once

#include <cstdint>
#include <vector>

#include "problem_sets/22_snake/snake.h"
#include "rubrics/shared/filters/plane.h"

namespace lab::bones {

using filters::Plane;

enum class EdgeDeviation : uint8_t {
  kNone,
  kUpsideDown,
  kNotHalved,
  kNoProduct,
  kProductWithSmooth,
  kSlopeNegated,
  kDropTruncated,
  kDropFloored,
  kHalfAdded,
  kSumForMean,
  kNotDamped,
  kZeroBorder,
};

Plane edge_map(const Plane& image, double slope, double knee, EdgeDeviation deviation = EdgeDeviation::kNone);

enum class RayDeviation : uint8_t {
  kNone,
  kNearest,
  kTruncated,
  kWeightsSwapped,
  kDegrees,
  kWholeDegrees,
  kTurnedBack,
  kHalfPixel,
  kWholeCentre,
  kWholeOffset,
};

/// Two sinograms: the sums, and how many of each ray's samples touch a pixel.
struct Rays {
  Plane sums;
  Plane samples;
};

Rays radon(const Plane& image, int angles, int bins, RayDeviation deviation = RayDeviation::kNone);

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

enum class SnakeDeviation : uint8_t {
  kNone,
  kSameSign,
  kRepelled,
  kNotHalved,
  kWholeRows,
  kForcesOnRows,
  kEndsHeld,
  kClosed,
  kOneStep,
};

/// Each pair of rows of `start` is a snake.
Plane move_snakes(const Plane& edges, const Plane& start, int spacing, SnakeForces forces, int steps,
                  SnakeDeviation deviation = SnakeDeviation::kNone);

}  // namespace lab::bones
