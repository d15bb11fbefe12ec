// Working out, from a wrongly filtered picture, which mask or which border made it.
#pragma once

#include "grader/exercise/exercise.h"
#include "rubrics/shared/filters/plane.h"

namespace lab::filters {

/// What an answer takes for the pixel at a place, which may lie outside the picture.
using Reader = std::function<double(const Plane& picture, int row, int col)>;

/// Another filter than the one asked for, and what to say if the output is that filter's.
struct Suspect {
  Plane mask;
  Finding finding;
  Reader read = &Plane::clamped;
};

/// What differs from one exercise's diagnosis to the next.
struct Inquiry {
  Plane mask;                     ///< The right one. The picture is the case's first buffer.
  std::vector<Suspect> suspects;  ///< Tried in order, before those that any filter has.
  Finding scaling;                ///< Its kind and advice, for an output that is a multiple of the right one.
  std::string border_advice =
      "A place outside the picture takes the value of the nearest pixel inside. Clamp the row to 0 .. numRows - 1 and "
      "the column to 0 .. numCols - 1, each by itself.";
};

/// Names a wrong mask, a wrong border, or seams between tiles.
std::optional<Finding> diagnose(const Evidence& evidence, Inquiry inquiry);

}  // namespace lab::filters
