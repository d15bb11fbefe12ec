#include "grader/harness/harness.h"
#include "problem_sets/01_square/square.h"

void lab::call_entry_point(const std::vector<Argument>& arguments, const std::vector<double>& /*parameters*/) {
  your_square(arguments[0].as<float>(), arguments[1].as<float>(), static_cast<int>(arguments[0].shape.cols));
}
