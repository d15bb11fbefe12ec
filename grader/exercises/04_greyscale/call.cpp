#include "grader/harness/harness.h"
#include "problem_sets/04_greyscale/greyscale.h"

void lab::call_entry_point(const std::vector<Argument>& arguments, const std::vector<double>& /*parameters*/) {
  const Shape& shape = arguments[0].shape;
  // The benchmark's pictures are made on the device, and have no copy on the host.
  const uchar4* on_host = arguments.size() > 2 ? arguments[2].as<uchar4>() : nullptr;
  your_rgba_to_greyscale(on_host, arguments[0].as<uchar4>(), arguments[1].as<unsigned char>(), shape.rows, shape.cols);
}
