#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "grader/exercise/floats.h"
#include "grader/exercise/limits.h"
#include "grader/exercise/tones.h"
#include "grader/support/picture/picture.h"
#include "grader/support/text.h"

namespace lab::reduce {
namespace {

constexpr size_t kWarp = 32;
constexpr size_t kLargestBlock = 1024;

/// Each row of `lists` is one call, which fills one row of the output.
Case make_case(std::string name, std::string_view group, Array lists) {
  const Shape shape = lists.shape;
  std::string description = counted(shape.cols, "value");
  if (shape.rows > 1) description = fmt::format("{} calls with {} each, a row for each call", shape.rows, description);
  return {std::move(name), group, description,
          Job{{{"d_in", Role::kInput, Memory::kDevice, std::move(lists)},
               output_buffer("d_range", Memory::kDevice, Scalar::kF32, {shape.rows, 2})}}};
}

/// Fills a row with values of one sign, so that 0 is no identity, and puts its two extremes where they are wanted.
void hide_extremes(Random& random, Array& lists, size_t row, double sign, size_t nearest_at, size_t farthest_at) {
  const size_t start = row * lists.shape.cols;
  for (size_t i = 0; i < lists.shape.cols; ++i) lists.set(start + i, sign * random.real(200, 800));
  lists.set(start + nearest_at, sign * (random.between(100, 199) + 0.5));
  lists.set(start + farthest_at, sign * (random.between(800, 899) + 0.5));
}

/// Only two values of a list show in its result, so one call could not tell that a lane or a warp is left out. Here the
/// extremes visit each lane, and each warp of the largest block.
Case every_lane(Random& random) {
  constexpr size_t kLength = 2 * kLargestBlock + 192;  // Ends in part of a block, and keeps each row aligned.
  Array lists(Scalar::kF32, {kWarp, kLength});
  for (size_t row = 0; row < kWarp; ++row) {
    const size_t place = (kWarp + 1) * row + row % 2 * kLargestBlock;
    const bool is_negative = row % 4 >= 2;
    const size_t mirrored = kLength - 1 - place;
    hide_extremes(random, lists, row, is_negative ? -1 : 1, is_negative ? mirrored : place,
                  is_negative ? place : mirrored);
  }
  return make_case("every-lane", group::kUneven, std::move(lists));
}

/// More blocks than the largest block has threads. The values swing ever wider, so a result tells how far it got.
Case large(Random& random) {
  const size_t n = random.prime_from(1'100'000, 1'120'000);
  Array list(Scalar::kF32, {1, n});
  for (size_t i = 0; i < n; ++i) list.set(i, random.real(-500, 500) * (i + 1) / n);
  list.set(random.between(1'050'000, 1'069'999), -600.5);
  list.set(random.between(1'070'000, 1'090'000), 600.5);
  return make_case("large", group::kLarge, std::move(list));
}

std::vector<Case> cases(Random& random) {
  const auto extreme = [&](const char* name, size_t n, double low, double high) {
    return make_case(name, group::kExtremes, random_array(random, Scalar::kF32, {1, n}, low, high));
  };
  std::vector<Case> all = {extreme("flat", 1500, 7, 7), extreme("huge", 300, 3e38, FLT_MAX),
                           extreme("huge-negative", 300, -FLT_MAX, -3e38), every_lane(random), large(random)};
  // Minus zero is not below zero, although its bits are those of the least int.
  all.push_back(extreme("minus-zero", 300, -500, -1));
  all.back().job.buffers[0].array.set(random.between(0, 299), -0.0);
  double sign = 1;
  for (const Size& size : list_sizes(random)) {
    if (size.group == group::kLarge) continue;
    Array list(Scalar::kF32, {1, size.cols});
    hide_extremes(random, list, 0, sign = -sign, 0, size.cols - 1);
    all.push_back(make_case(size.name, size.group, std::move(list)));
  }
  add_further_cases(all, list_series_and_limits(), "value", [&](Shape shape) {
    Array list = random_array(random, Scalar::kF32, shape, -500, 500);
    list.set(0, all.size() % 2 == 0 ? 600.5 : -600.5);
    list.set(shape.cols - 1, -list.get(0));
    return make_case("", {}, std::move(list));
  });
  return all;
}

/// The minimum and maximum of each row.
Array ranges_of(const Array& lists) {
  Array ranges(Scalar::kF32, {lists.shape.rows, 2});
  for (size_t row = 0; row < lists.shape.rows; ++row) {
    double low = INFINITY;
    double high = -low;
    for (size_t i = row * lists.shape.cols; i < (row + 1) * lists.shape.cols; ++i) {
      low = std::min(low, lists.get(i));
      high = std::max(high, lists.get(i));
    }
    ranges.set(2 * row, low);
    ranges.set(2 * row + 1, high);
  }
  return ranges;
}

Array small_tones(const PictureInput& input) { return shrunk_to(tones_of(input.picture), kMaxFloatPixels); }

Case case_of(const Array& tones) {
  Case test = make_case("", group::kLarge, as_floats(tones, {1, tones.size()}, 255));
  test.canvas = {tones.shape.rows, tones.shape.cols};
  return test;
}

Showing show(const PictureInput& input, const Compute& compute) {
  const Array tones = small_tones(input);
  const Array range = compute(case_of(tones));
  return {.picture = stretched(tones, range.get(0), range.get(1), Scalar::kU8),
          .text = fmt::format("Your window runs from {:g} to {:g}.\n", range.get(0), range.get(1)),
          .input = to_8_bit(tones, 1)};
}

const Registration kReduce({
    .cases = cases,
    .case_from_picture = [](const PictureInput& input) { return case_of(small_tones(input)); },
    .reference = [](const Case& test) { return exactly(ranges_of(test.array(0))); },
    .show = show,
});

}  // namespace
}  // namespace lab::reduce
