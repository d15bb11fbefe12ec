#include <fmt/format.h>

#include <algorithm>
#include <bit>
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

/// The minimum and maximum of the first `length` values of each row.
Array ranges_of(const Array& lists, size_t length) {
  Array ranges(Scalar::kF32, {lists.shape.rows, 2});
  for (size_t row = 0; row < lists.shape.rows; ++row) {
    double low = INFINITY;
    double high = -low;
    for (size_t i = row * lists.shape.cols; i < row * lists.shape.cols + length; ++i) {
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

/// Whether `fits` holds for the index of each wrong result.
template <typename Fits>
bool each_wrong(const Evidence& evidence, Fits fits) {
  for (size_t i = 0; i < evidence.wrong.size(); ++i) {
    if (evidence.wrong[i] && !fits(i)) return false;
  }
  return true;
}

size_t first_wrong(const Evidence& evidence) {
  return std::find(evidence.wrong.begin(), evidence.wrong.end(), true) - evidence.wrong.begin();
}

/// "The minimum is 0 and should be 150.5"
std::string mismatch_text(const Evidence& evidence, size_t i) {
  const std::string call = evidence.output.shape.rows > 1 ? fmt::format("In row {}, the", i / 2) : "The";
  return fmt::format("{} {} is {} and should be {}", call, i % 2 == 0 ? "minimum" : "maximum",
                     static_cast<float>(evidence.output.get(i)), static_cast<float>(evidence.expected.best.get(i)));
}

std::optional<Finding> swapped(const Evidence& evidence) {
  if (!each_wrong(evidence, [&](size_t i) { return evidence.output.get(i) == evidence.expected.best.get(i ^ 1); }))
    return std::nullopt;
  return Finding{"swapped", mismatch_text(evidence, first_wrong(evidence)) + ": you have found the other extreme.",
                 "d_range[0] is the minimum and d_range[1] the maximum. Look at each comparison, and at the stores."};
}

std::optional<Finding> truncated(const Evidence& evidence) {
  if (!each_wrong(evidence,
                  [&](size_t i) { return evidence.output.get(i) == std::trunc(evidence.expected.best.get(i)); }))
    return std::nullopt;
  return Finding{"rounding", mismatch_text(evidence, first_wrong(evidence)) + ": it has lost its fraction.",
                 "Is a float being kept in an int, or in a shared array of int?"};
}

/// A result beyond all the values is one that the answer brought with it, if it looks like something a person typed.
std::optional<Finding> wrong_identity(const Evidence& evidence) {
  const auto is_typed = [&](size_t i) {
    const double outwards = i % 2 == 0 ? -1 : 1;
    const double value = evidence.output.get(i);
    const bool is_limit = std::abs(value) >= FLT_MAX || value == FLT_MIN;
    const bool is_round = value == std::trunc(value) && outwards * value <= 0;
    return outwards * (value - evidence.expected.best.get(i)) > 0 && (is_limit || is_round);
  };
  if (!each_wrong(evidence, is_typed)) return std::nullopt;
  const size_t i = first_wrong(evidence);
  std::string advice =
      "What does a thread start from, and what stands in for an element past the end? It must lose to every float.";
  if (evidence.output.get(i) == FLT_MIN) advice += " FLT_MIN is the smallest positive float, not the most negative.";
  if (std::abs(evidence.output.get(i)) >= FLT_MAX) {
    advice =
        "That is where the other extreme starts from. Are the two starting values the right way round? Or does a block "
        "that got no values write them out, for the next launch to read as if they were data?";
  }
  return Finding{"wrong-identity", mismatch_text(evidence, i) + ". Your result is not in d_in at all.", advice};
}

std::optional<Finding> start_only(const Evidence& evidence) {
  const Array& lists = evidence.test.array(0);
  const size_t n = lists.shape.cols;
  if (n <= 2 * kLargestBlock || std::count(evidence.wrong.begin(), evidence.wrong.end(), true) < 2) return std::nullopt;
  const auto stops_at = [&](size_t length) { return ranges_of(lists, length) == evidence.output; };
  const auto message = [&](size_t length) {
    return fmt::format("Your results are those of the first {} of {} values.", grouped(length), grouped(n));
  };

  // In one list, a part at the end that is left out looks like any other.
  for (size_t block = kWarp; lists.shape.rows > 1 && block <= kLargestBlock; block *= 2) {
    if (!stops_at(n / block * block)) continue;
    return Finding{"tail-missed", message(n / block * block),
                   "The last values fill only part of a block. Is the number of blocks rounded up?"};
  }
  for (size_t length = std::bit_floor(n); length > 0; length /= 2) {
    if (!stops_at(length)) continue;
    if (length > 8 * kLargestBlock) {
      return Finding{"blocks-missed", message(length),
                     "There can be more blocks than a block has threads. Does the last launch read all their results?"};
    }
    return Finding{"first-block-only", message(length),
                   length <= kWarp ? "The other threads' values never reach thread 0. Does the tree take every step?"
                                   : "A barrier joins the threads of one block only. What combines the blocks?"};
  }
  return std::nullopt;
}

std::optional<Finding> value_missed(const Evidence& evidence) {
  const Array& lists = evidence.test.array(0);
  const size_t n = lists.shape.cols;
  const auto place_of = [&](const Array& results, size_t i) {
    size_t place = 0;
    while (place < n && lists.get(i / 2 * n + place) != results.get(i)) ++place;
    return place;
  };
  if (!each_wrong(evidence, [&](size_t i) { return place_of(evidence.output, i) < n; })) return std::nullopt;
  const size_t i = first_wrong(evidence);
  const size_t place = place_of(evidence.expected.best, i);
  return Finding{"value-missed",
                 fmt::format("{}. Yours is element {}, so element {} was lost on the way.", mismatch_text(evidence, i),
                             place_of(evidence.output, i), place),
                 "Which thread reads that element? Follow it through each step of the tree, and then through the "
                 "second launch. Do the steps run from half the block right down to 1?"};
}

const Registration kReduce({
    .cases = cases,
    .case_from_picture = [](const PictureInput& input) { return case_of(small_tones(input)); },
    .reference = [](const Case& test) { return exactly(ranges_of(test.array(0), test.array(0).shape.cols)); },
    .show = show,
    .mistakes = {swapped, truncated, wrong_identity, start_only, value_missed},
});

}  // namespace
}  // namespace lab::reduce
