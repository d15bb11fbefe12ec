#include "grader/exercise/floats.h"

#include <cmath>

#include "grader/support/text.h"

namespace lab {

std::function<Expected(const Case&)> within_relative(Formula formula, double tolerance) {
  return [formula = std::move(formula), tolerance](const Case& test) {
    Expected expected(test.output().array);
    for (size_t i = 0; i < expected.best.size(); ++i) {
      const double exact = formula(test, i);
      expected.set_within(i, exact, tolerance * std::abs(exact));
    }
    return expected;
  };
}

Mistake computes(Formula formula, std::string kind, std::string message, std::string advice) {
  // Loose enough for any way of computing the wrong formula, and far too tight for chance.
  constexpr double kTolerance = 1e-5;
  const Finding finding{std::move(kind), std::move(message), std::move(advice)};
  return [formula = std::move(formula), finding](const Evidence& evidence) -> std::optional<Finding> {
    for (size_t i = 0; i < evidence.output.size(); ++i) {
      const double value = formula(evidence.test, i);
      const bool fits = std::abs(evidence.output.get(i) - value) <= kTolerance * std::abs(value);
      if (!fits) return std::nullopt;
    }
    return finding;
  };
}

Case list_case(std::string name, std::string_view group, Memory memory, Array input) {
  const Shape shape = input.shape;
  const std::string prefix = memory == Memory::kDevice ? "d_" : "h_";
  return {std::move(name), group, counted(shape.cols, "element"),
          Job{{{prefix + "in", Role::kInput, memory, std::move(input)},
               output_buffer(prefix + "out", memory, Scalar::kF32, shape)}}};
}

Array as_floats(const Array& picture, Shape shape, double white) {
  Array floats(Scalar::kF32, shape);
  for (size_t i = 0; i < floats.size(); ++i) floats.set(i, picture.get(i) * white / 255);
  return floats;
}

}  // namespace lab
