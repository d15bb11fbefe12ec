#include <fmt/format.h>

#include <cmath>

#include "grader/exercise/floats.h"
#include "grader/exercise/signature.h"
#include "grader/support/picture/picture.h"

namespace lab {
namespace {

double a(const Case& test, size_t i) { return test.array(0).get(i); }
double b(const Case& test, size_t i) { return test.array(1).get(i); }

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
  Case test = case_with(*input.signature, {as_floats(first, shape, 0.5), as_floats(second, shape, 0.5)});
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
    .case_from_picture = case_from_picture,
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
