#include <cmath>

#include "grader/exercise/floats.h"
#include "grader/exercise/limits.h"
#include "grader/picture/picture.h"

namespace lab {
namespace {

/// Two multiplications err by at most 1.2e-7 of the result, and powf by 4 units in the last place, which is 4.8e-7.
constexpr double kTolerance = 1e-6;

double cubed(double x) { return x * x * x; }

Case make_case(std::string name, std::string_view group, Array input) {
  return list_case(std::move(name), group, Memory::kHost, std::move(input));
}

std::vector<Case> cases(Random& random) {
  // The cubes reach both ends of the normal floats.
  std::vector<Case> all = {
      make_case("extremes", group::kExtremes, with_both_signs({0, 1, 0.5, 2.3e-13, 6.9e12, 1291}))};
  for (const Size& size : list_sizes(random)) {
    all.push_back(make_case(size.name, size.group, random_array(random, Scalar::kF32, {1, size.cols}, -100, 100)));
  }
  add_list_series_and_limits(all, "element", [&](Shape shape) {
    return make_case("", {}, random_array(random, Scalar::kF32, shape, -100, 100));
  });
  return all;
}

Case case_from_picture(const PictureInput& input) {
  const Array picture = shrunk_to(to_8_bit(input.picture, 3), kMaxFloatPixels);
  Case test = make_case("", group::kLarge, as_floats(picture, {1, picture.size()}));
  test.canvas = {picture.shape.rows, picture.shape.cols};
  return test;
}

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
    .folder = "02_cube",
    .title = "Allocation, copies, errors and many blocks",
    .entry_point = "your_cube",
    .cases = cases,
    .case_from_picture = case_from_picture,
    .reference = within_relative([](const Case& test, size_t i) { return cubed(in(test, i)); }, kTolerance),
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
    .thresholds = {{stores_per_32_cells(), 8}},
    .marks_time = false,  // A launch and the copies take all of it.
});

}  // namespace
}  // namespace lab
