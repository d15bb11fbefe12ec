// Exercises 20 to 22 on the CPU, in doubles. Their headers under problem_sets/ say what each computes. Each can also
// make one classic slip, by which the grader knows that slip in an answer.
#pragma once

#include <cstdint>
#include <vector>

#include "grader/filters/plane.h"
#include "problem_sets/22_snake/snake.h"

namespace lab::bones {

using filters::Plane;

enum class EdgeSlip : uint8_t {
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

Plane edge_map(const Plane& image, double slope, double knee, EdgeSlip slip = EdgeSlip::kNone);

enum class RaySlip : uint8_t {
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

Rays radon(const Plane& image, int angles, int bins, RaySlip slip = RaySlip::kNone);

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

enum class SnakeSlip : uint8_t {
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
                  SnakeSlip slip = SnakeSlip::kNone);

}  // namespace lab::bones
