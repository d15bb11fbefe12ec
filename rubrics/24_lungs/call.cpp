#include "grader/exercise/harness/harness.h"
#include "problem_sets/24_lungs/lungs.h"

void lab::call_entry_point(const std::vector<Argument>& arguments, const std::vector<double>& parameters) {
  const Shape& shape = arguments[0].shape;
  your_lung_mask(arguments[0].as<unsigned char>(), arguments[1].as<unsigned char>(), shape.rows, shape.cols,
                 parameters[0], parameters[1], parameters[2]);
}
