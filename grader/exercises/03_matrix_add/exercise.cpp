#include <fmt/format.h>

#include <cmath>

#include "grader/exercise/floats.h"
#include "grader/exercise/limits.h"
#include "grader/picture/picture.h"

namespace lab {
namespace {

/// One addition rounds once, by less than a unit in the last place.
constexpr double kTolerance = 0x1p-23;

double a(const Case& test, size_t i) { return test.array(0).get(i); }
double b(const Case& test, size_t i) { return test.array(1).get(i); }

Case make_case(std::string name, std::string_view group, Array first, Array second) {
  const Shape shape = first.shape;
  return {std::move(name), group, fmt::format("matrices with numRows = {}, numCols = {}", shape.rows, shape.cols),
          Job{{{"d_a", Role::kInput, Memory::kDevice, std::move(first)},
               {"d_b", Role::kInput, Memory::kDevice, std::move(second)},
               output_buffer("d_sum", Memory::kDevice, Scalar::kF32, shape)}}};
}

/// Every pair of values that are huge, tiny, or cancel each other.
Case extremes() {
  const Array values = with_both_signs({0, 1, 0.1, 1.2e-38, 1.7e38, 16777216});
  const size_t n = values.size();
  Array first(Scalar::kF32, {n, n});
  Array second = first;
  for (size_t i = 0; i < n * n; ++i) {
    first.set(i, values.get(i / n));
    second.set(i, values.get(i % n));
  }
  return make_case("extremes", group::kExtremes, std::move(first), std::move(second));
}

std::vector<Case> cases(Random& random) {
  std::vector<Case> all = {extremes()};
  for (const Size& size : grid_sizes(random)) {
    Array first = random_array(random, Scalar::kF32, {size.rows, size.cols}, -100, 100);
    Array second = random_array(random, Scalar::kF32, first.shape, -100, 100);
    all.push_back(make_case(size.name, size.group, std::move(first), std::move(second)));
  }
  add_grid_series_and_limits(all, "element", [&](Shape shape) {
    const Array first = random_array(random, Scalar::kF32, shape, -100, 100);
    return make_case("", {}, first, random_array(random, Scalar::kF32, shape, -100, 100));
  });
  return all;
}

/// A double exposure: each picture at half brightness, with a column of the matrix for each of R, G and B.
Case case_from_picture(const PictureInput& input) {
  const size_t widest = kMaxPictureSide / 3;
  Array first = shrunk_to(to_8_bit(input.picture, 3), kMaxFloatPixels);
  if (first.shape.cols > widest) first = resized(first, first.shape.rows, widest);
  const Canvas canvas{first.shape.rows, first.shape.cols};

  const auto other = input.options.find("--with");
  const std::string file = other == input.options.end() ? input.pictures + "/pattern.png" : other->second;
  const Array second = resized(to_8_bit(load_picture(file), 3), canvas.rows, canvas.cols);

  const Shape shape{canvas.rows, 3 * canvas.cols};
  Case test = make_case("", group::kLarge, as_floats(first, shape, 0.5), as_floats(second, shape, 0.5));
  test.canvas = canvas;
  return test;
}

Mistake uses_only(const Formula& operand, const char* name) {
  return computes(operand, "input-copied", fmt::format("d_sum is a copy of {}.", name), "Where is the other added?");
}

Mistake doubles(const Formula& operand, const char* name) {
  return computes([operand](const Case& test, size_t i) { return 2 * operand(test, i); }, "wrong-formula",
                  fmt::format("d_sum is {0} + {0}.", name), "Look at the kernel's sum, and at the launch's arguments.");
}

const Registration kMatrixAdd({
    .folder = "03_matrix_add",
    .title = "Two-dimensional grids and edge guards",
    .entry_point = "your_matrix_add",
    .cases = cases,
    .case_from_picture = case_from_picture,
    .options = {{"--with", "the picture to add"}},
    .reference = within_relative([](const Case& test, size_t i) { return a(test, i) + b(test, i); }, kTolerance),
    .mistakes =
        {
            uses_only(a, "d_a"),
            uses_only(b, "d_b"),
            doubles(a, "d_a"),
            doubles(b, "d_b"),
            computes([](const Case& test, size_t i) { return a(test, i) - b(test, i); }, "wrong-formula",
                     "d_sum is d_a - d_b.", "The exercise asks for the sum."),
            computes([](const Case& test, size_t i) { return a(test, i) * b(test, i); }, "wrong-formula",
                     "Each element is the product of the two inputs.", "The exercise asks for the sum."),
            computes([](const Case& test, size_t i) { return std::trunc(static_cast<float>(a(test, i) + b(test, i))); },
                     "rounding", "Each sum has lost its fraction.", "Is a float being kept in an int?"),
        },
});

}  // namespace
}  // namespace lab
