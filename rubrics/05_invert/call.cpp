#include "grader/exercise/harness/harness.h"
#include "problem_sets/05_invert/invert.h"

// The buffers and the parameters are as layout_of in layout.h reads them. An enlarged case adds its own rows and
// columns.
void lab::call_entry_point(const std::vector<Argument>& arguments, const std::vector<double>& parameters) {
  const auto number = [&](size_t index) { return static_cast<int>(parameters[index]); };
  const size_t size = parameters.size() > 5 ? 5 : 0;
  your_invert(arguments[0].as<unsigned char>() + number(3), arguments[0].shape.cols,
              arguments[1].as<unsigned char>() + number(4), arguments[1].shape.cols, number(size), number(size + 1),
              number(2));
}
