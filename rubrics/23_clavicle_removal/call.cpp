#include "grader/exercise/harness/harness.h"
#include "problem_sets/23_clavicle_removal/clavicle_removal.h"

void lab::call_entry_point(const std::vector<Argument>& arguments, const std::vector<double>& parameters) {
  const Shape& shape = arguments[0].shape;
  your_remove_bone(arguments[0].as<float>(), arguments[1].as<Slice>(), arguments[2].as<float>(), shape.rows, shape.cols,
                   parameters[0], arguments[1].shape.cols, parameters[1]);
}
