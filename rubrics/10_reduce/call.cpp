#include "grader/exercise/harness/harness.h"
#include "problem_sets/10_reduce/reduce.h"

// Each row of the input is a list of its own, with its own row of the output.
void lab::call_entry_point(const std::vector<Argument>& arguments, const std::vector<double>& /*parameters*/) {
  const Shape& shape = arguments[0].shape;
  for (size_t row = 0; row < shape.rows; ++row)
    your_reduce(arguments[0].as<float>() + row * shape.cols, arguments[1].as<float>() + 2 * row, shape.cols);
}
