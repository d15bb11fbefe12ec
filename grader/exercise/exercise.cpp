#include "grader/exercise/exercise.h"

#include <algorithm>
#include <cmath>

namespace lab {

std::vector<Exercise>& new_exercises() {
  static std::vector<Exercise> exercises;
  return exercises;
}

Registration::Registration(Exercise exercise) { new_exercises().push_back(std::move(exercise)); }

Array draw_values(const Case& test, const Array& array) {
  const size_t cells = test.canvas.rows * test.canvas.cols;
  const auto folds_to = [&](size_t channels) { return array.size() == channels * cells; };
  const bool folds =
      (array.shape.rows == 1 || array.shape.rows == test.canvas.rows) && (folds_to(1) || folds_to(3) || folds_to(4));
  const Shape& own = array.shape;
  Array picture(Scalar::kU8, folds               ? Shape{test.canvas.rows, test.canvas.cols, array.size() / cells}
                             : own.channels == 2 ? Shape{own.rows, 2 * own.cols}
                                                 : own);
  const double scale = array.is_float() ? 255 : 1;
  for (size_t i = 0; i < picture.size(); ++i) {
    const double level = array.get(i) * scale;
    picture.set(i, std::isnan(level) ? 0 : std::clamp(level, 0.0, 255.0) + 0.5);
  }
  return picture;
}

}  // namespace lab
