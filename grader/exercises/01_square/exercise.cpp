#include <algorithm>
#include <cmath>

#include "grader/exercise/floats.h"
#include "grader/picture/picture.h"

namespace lab {
namespace {

constexpr size_t kBlockLimit = 1024;

/// x * x errs by at most 6e-8 of the result, and powf by 4 units in the last place, which is 4.8e-7.
constexpr double kTolerance = 1e-6;

Case make_case(std::string name, std::string_view group, Array input) {
  return list_case(std::move(name), group, Memory::kDevice, std::move(input));
}

std::vector<Case> cases(Random& random) {
  const auto list = [&](size_t n) { return random_array(random, Scalar::kF32, {1, n}, -100, 100); };
  return {
      make_case("one", group::kUneven, list(1)),
      make_case("few", group::kUneven, list(random.prime_from(5, 7))),
      make_case("even", group::kEven, list(64)),
      make_case("hundreds", group::kUneven, list(random.prime_from(300, 900))),
      // The squares reach both ends of the normal floats.
      make_case("extremes", group::kExtremes, with_both_signs({0, 1, 0.5, 1.1e-19, 1.8e19, 46341})),
      make_case("large", group::kLarge, list(kBlockLimit)),
  };
}

Case case_from_picture(const PictureInput& input) {
  constexpr size_t kDrawnSide = 560;
  const Array small = shrunk_to(to_8_bit(input.picture, 1), kBlockLimit);
  const Shape& shape = small.shape;
  Case test = make_case("", group::kLarge, as_floats(small, {1, shape.cells()}));
  test.canvas = {shape.rows, shape.cols, std::max<size_t>(1, kDrawnSide / std::max(shape.rows, shape.cols))};
  return test;
}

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
    .folder = "01_square",
    .title = "Threads, qualifiers and a launch",
    .entry_point = "your_square",
    .cases = cases,
    .case_from_picture = case_from_picture,
    .reference = within_relative([](const Case& test, size_t i) { return in(test, i) * in(test, i); }, kTolerance),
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
    .thresholds = {{stores_per_32_cells(), 8}},
    .marks_time = false,  // A launch and the copies take all of it.
});

}  // namespace
}  // namespace lab
