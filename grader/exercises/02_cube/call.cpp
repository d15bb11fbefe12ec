#include "grader/harness/harness.h"
#include "problem_sets/02_cube/cube.h"

void lab::call_entry_point(const std::vector<Argument>& arguments, const std::vector<double>& /*parameters*/) {
  your_cube(arguments[0].as<float>(), arguments[1].as<float>(), arguments[0].shape.cols);
}
