// A made-up chest radiograph, about which everything is known exactly. The capstone's exercises are graded on it.
#pragma once

#include <array>
#include <vector>

#include "grader/exercise/random.h"

namespace lab {

/// Where a bone crosses the column x. All places are in pixels, whose centres lie at whole numbers.
struct Crossing {
  double x = 0;
  double upper = 0;
  double lower = 0;
};

struct Clavicle {
  /// The whole bone but its rounded ends, by increasing x. Its outer end may lie beyond the picture.
  std::vector<Crossing> outline;
  /// The columns of the part over the lung, from the rib cage to near the inner end. first < last.
  double first = 0;
  double last = 0;

  /// Beyond the outline, the rows are those of its nearer end.
  [[nodiscard]] Crossing at(double x) const;
  /// Floats laid out as `float2 borders[2][points]`: the upper border, then the lower, at even steps from `from` to
  /// `to`.
  [[nodiscard]] Array borders(double from, double to, size_t points) const;
};

struct Phantom {
  Array picture;    ///< Floats from 0 to 1, bone bright.
  Array bone_free;  ///< The same without its clavicles. The ribs, the nodule and the very same noise remain.
  Array lungs;      ///< Bytes: 255 in the lung fields, else 0.

  double midline = 0;     ///< A column.
  double apex = 0;        ///< The row of the lungs' top.
  double base = 0;        ///< The row of their lowest corner.
  double half_width = 0;  ///< From the midline to their outer edge.

  std::array<Clavicle, 2> clavicles;  ///< The picture's left, then its right.

  /// A round, Gaussian spot behind one of the clavicles.
  struct Nodule {
    double x = 0;
    double y = 0;
    double sigma = 0;
    double height = 0;
  } nodule;
};

/// A new patient for each state of `random`, and the same patient at every size. The chest fills the width; it is
/// squeezed to fit a picture much wider than tall. A clavicle is about cols / 22 pixels thick.
Phantom make_phantom(Random& random, size_t rows, size_t cols);

/// The phantom of reference_images/input/chest.png.
Phantom course_phantom();

}  // namespace lab
