#include "grader/harness/harness.h"
#include "problem_sets/03_matrix_add/matrix_add.h"

void lab::call_entry_point(const std::vector<Argument>& arguments, const std::vector<double>& /*parameters*/) {
  const Shape& shape = arguments[0].shape;
  your_matrix_add(arguments[0].as<float>(), arguments[1].as<float>(), arguments[2].as<float>(), shape.rows, shape.cols);
}
