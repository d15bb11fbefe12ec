#include "grader/exercise/harness/harness.h"
#include "problem_sets/20_clavicle_edges/clavicle_edges.h"

void lab::call_entry_point(const std::vector<Argument>& arguments, const std::vector<double>& parameters) {
  const Shape& shape = arguments[0].shape;
  your_clavicle_edges(arguments[0].as<float>(), arguments[1].as<float>(), shape.rows, shape.cols, parameters[0],
                      parameters[1]);
}
