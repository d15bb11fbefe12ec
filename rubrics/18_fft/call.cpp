#include "grader/exercise/harness/harness.h"
#include "problem_sets/18_fft/fft.h"

void lab::call_entry_point(const std::vector<Argument>& arguments, const std::vector<double>& parameters) {
  const Shape& shape = arguments[0].shape;
  your_fft(arguments[0].as<float2>(), arguments[1].as<float2>(), static_cast<int>(shape.cols),
           static_cast<int>(shape.rows), parameters[0] != 0);
}
