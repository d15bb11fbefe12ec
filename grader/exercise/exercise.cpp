#include "grader/exercise/exercise.h"

#include <algorithm>
#include <cmath>

#include "grader/base/errors.h"

namespace lab {
namespace {

std::map<std::string, Exercise>& registry() {
  static std::map<std::string, Exercise> exercises;
  return exercises;
}

}  // namespace

Registration::Registration(Exercise exercise) {
  const std::string name = exercise.name();
  if (!registry().emplace(name, std::move(exercise)).second) throw LabError("Two exercises are named " + name + ".");
}

const std::map<std::string, Exercise>& all_exercises() { return registry(); }

Array draw_values(const Case& test, const Array& array) {
  const Canvas& canvas = test.canvas;
  Array picture(Scalar::kU8, {canvas.rows, canvas.cols, array.size() / (canvas.rows * canvas.cols)});
  const double scale = array.is_float() ? 255 : 1;
  for (size_t i = 0; i < picture.size(); ++i) {
    const double level = array.get(i) * scale;
    picture.set(i, std::isnan(level) ? 0 : std::clamp(level, 0.0, 255.0) + 0.5);
  }
  return picture;
}

}  // namespace lab
