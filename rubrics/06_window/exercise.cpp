#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "grader/exercise/limits.h"
#include "grader/exercise/options.h"
#include "grader/support/errors.h"
#include "grader/support/text.h"
#include "rubrics/shared/window/levels.h"

namespace lab::window {
namespace {

constexpr double kLargestValue = 65535;

Window window_of(const Case& test) { return {test.job.parameters.at(0), test.job.parameters.at(1)}; }

Case make_case(std::string name, std::string_view group, Array values, Window window) {
  const Canvas canvas{values.shape.rows, values.shape.cols};
  values.shape = {1, values.size()};
  const Shape words{1, values.size(), kWordBytes};
  return {std::move(name), group,
          fmt::format("{}, with a window from {} to {}", counted(values.size(), "pixel"), window.low, window.high),
          Job{{{"d_values", Role::kInput, Memory::kDevice, std::move(values)},
               output_buffer("d_argb", Memory::kDevice, Scalar::kU8, words)},
              {window.low, window.high}},
          canvas};
}

/// Every value close to the window's ends, among values from the whole range.
Case extreme(std::string name, Random& random, Window window) {
  constexpr int kNear = 150;
  Array values = random_array(random, Scalar::kU16, {1, 701}, 0, kLargestValue + 1);
  size_t next = 0;
  values.set(next++, 0);
  values.set(next++, kLargestValue);
  for (const double end : {window.low, window.high}) {
    for (int offset = -kNear; offset <= kNear; ++offset)
      values.set(next++, std::clamp(end + offset, 0.0, kLargestValue));
  }
  return make_case(std::move(name), group::kExtremes, values, window);
}

std::vector<Case> cases(Random& random) {
  const auto level = [&](size_t low, size_t high) { return static_cast<double>(random.between(low, high)); };
  const double middle = level(1000, 60000);
  std::vector<Case> all = {
      extreme("narrow", random, {middle, middle + level(3, 100)}), extreme("widest", random, {0, kLargestValue}),
      extreme("one-level", random, {kLargestValue - 1, kLargestValue}), extreme("empty", random, {middle, middle})};
  std::vector<Size> sizes = list_sizes(random);
  // More than the threads that the emulated GPU holds, so that the loop goes round with every check on.
  sizes.push_back({"rounds", group::kUneven, 1, random.prime_from(16'500, 17'500)});
  for (const Size& size : sizes) {
    // Across 32,768, where a signed short turns negative, with a fifth of the values or more on either side.
    const Window window{level(14'000, 28'000), level(38'000, 52'000)};
    all.push_back(make_case(size.name, size.group,
                            random_array(random, Scalar::kU16, {1, size.cols}, 0, kLargestValue + 1), window));
  }
  add_further_cases(all, list_series_and_limits(), "pixel", [&](Shape shape) {
    return make_case("", {}, random_array(random, Scalar::kU16, shape, 0, kLargestValue + 1), {1000, 60000});
  });
  // One end changes at a time. A wide window with every value shows a scale that is only nearly right.
  Array every_value(Scalar::kU16, {1, static_cast<size_t>(kLargestValue) + 1});
  for (size_t i = 0; i < every_value.size(); ++i) every_value.set(i, i);
  Window window{1000, 60000};
  for (int change = 0; change < 4; ++change) {
    (change % 2 == 0 ? window.high : window.low) += level(100, 1000);
    add_to_series(all, make_case("", {}, every_value, window));
  }
  return all;
}

Case case_from_picture(const PictureInput& input) {
  Array values = values_of(input.picture);
  const Window own = window_round(values);
  constexpr NumberRange kRange{0, kLargestValue, true};
  const Window window{number_option(input, "--min", kRange, own.low), number_option(input, "--max", kRange, own.high)};
  if (window.low > window.high) {
    throw UsageError(
        fmt::format("The window would run from {} down to {}: --min must not be above --max. This "
                    "picture's values go from {} to {}.",
                    window.low, window.high, own.low, own.high));
  }
  Case test = make_case("", group::kLarge, std::move(values), window);
  test.job.parameters.push_back(input.picture.scalar == Scalar::kU16 ? kLargestValue : 255);
  return test;
}

/// As a picture viewer shows the file: over the whole range of its depth, which is the third parameter.
Array draw_input(const Case& test) {
  Array picture(Scalar::kU8, {test.canvas.rows, test.canvas.cols});
  const double white = test.job.parameters.at(2);
  for (size_t i = 0; i < picture.size(); ++i) picture.set(i, 255 * test.array(0).get(i) / white);
  return picture;
}

const Registration kWindow({
    .cases = cases,
    .case_from_picture = case_from_picture,
    .reference = [](const Case& test) { return expected_words(test.array(0), window_of(test)); },
    .compare = wrong_words,
    .draw = draw_words,
    .draw_input = draw_input,
});

}  // namespace
}  // namespace lab::window
