#include <cmath>

#include "grader/exercise/floats.h"

namespace lab {
namespace {

/// The general advice is to use blockIdx, which here would lead to blocks of one thread.
std::optional<Finding> only_the_first(const Evidence& evidence) {
  CellMask rest(evidence.wrong.size(), true);
  rest.front() = false;
  if (evidence.wrong != rest) return std::nullopt;
  return Finding{"partly-written", "Only element 0 of d_out is right.",
                 "A launch is <<<blocks, threads in each block>>>, in that order. Is there one block of n threads, "
                 "and does each find its element from threadIdx.x?"};
}

const Registration kSquare({
    .mistakes =
        {
            computes(in, "input-copied", "The output is a copy of the input.", "Where is the value squared?"),
            computes([](const Case& test, size_t i) { return 2 * in(test, i); }, "wrong-formula",
                     "Each element is twice its input.", "The square of x is x times x."),
            computes([](const Case& /*test*/, size_t i) { return static_cast<double>(i * i); }, "wrong-formula",
                     "Each element is the square of its index, whatever the input holds.",
                     "The thread's index says which element of the input to square."),
            computes([](const Case& test, size_t i) { return std::pow(std::trunc(in(test, i)), 2); }, "rounding",
                     "Each input lost its fraction before it was squared.", "Is a float being kept in an int?"),
            only_the_first,
        },
});

}  // namespace
}  // namespace lab
