#include "grader/exercise/harness/harness.h"
#include "problem_sets/22_snake/snake.h"

void lab::call_entry_point(const std::vector<Argument>& arguments, const std::vector<double>& parameters) {
  const Argument& edges = arguments[0];
  const Argument& start = arguments[1];
  const auto force = [&](size_t index) { return static_cast<float>(parameters[index]); };
  your_snake(edges.as<float>(), edges.shape.rows, edges.shape.cols, start.as<float>(), arguments[2].as<float>(),
             start.shape.rows / 2, start.shape.cols, parameters[0], {force(1), force(2), force(3)}, parameters[4]);
}
