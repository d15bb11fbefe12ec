#include "grader/exercise/harness/harness.h"
#include "problem_sets/21_radon/radon.h"

void lab::call_entry_point(const std::vector<Argument>& arguments, const std::vector<double>& parameters) {
  const Argument& in = arguments[0];
  const Argument& out = arguments[1];
  // Only the cases for the bands have parameters: their two widths.
  if (parameters.empty()) {
    your_radon(in.as<float>(), in.shape.rows, in.shape.cols, out.as<float>(), out.shape.rows, out.shape.cols);
  } else {
    your_best_bands(in.as<float>(), in.shape.rows, in.shape.cols, parameters[0], parameters[1], out.as<int2>());
  }
}
