#include <cmath>

#include "grader/exercise/floats.h"

namespace lab {
namespace {

double cubed(double x) { return x * x * x; }

/// cudaMalloc and cudaMemcpy count bytes, so passing n moves the first quarter of the floats.
std::optional<Finding> counts_elements(const Evidence& evidence) {
  const size_t n = evidence.wrong.size();
  for (size_t i = 0; i < n; ++i) {
    if (i != n / 4 && evidence.wrong[i] != (i > n / 4)) return std::nullopt;
  }
  if (n < 100) return std::nullopt;  // In a short list, a quarter could be chance.
  return Finding{"partly-written", "Exactly the first quarter of h_out is right.",
                 "A float has four bytes. Does each cudaMemcpy get a number of bytes, or a number of elements?"};
}

const Registration kCube({
    .mistakes =
        {
            counts_elements,
            computes(in, "input-copied", "h_out is a copy of h_in.",
                     "Is the kernel launched, and is it the kernel's output that you copy back?"),
            computes([](const Case& test, size_t i) { return in(test, i) * in(test, i); }, "wrong-formula",
                     "Each element is the square of its input.", "The cube of x is x times x times x."),
            computes([](const Case& test, size_t i) { return 3 * in(test, i); }, "wrong-formula",
                     "Each element is three times its input.", "The cube of x is x times x times x."),
            computes([](const Case& test, size_t i) { return cubed(std::trunc(in(test, i))); }, "rounding",
                     "Each input lost its fraction before it was cubed.", "Is a float being kept in an int?"),
        },
});

}  // namespace
}  // namespace lab
