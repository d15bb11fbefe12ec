#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "grader/exercise/signature.h"
#include "grader/exercise/tones.h"
#include "grader/support/picture/picture.h"
#include "grader/support/text.h"

namespace lab::scan {
namespace {

constexpr size_t kWarp = 32;
/// No block's piece is longer than this, so a longer one is made of blocks.
constexpr size_t kLongestPiece = 8192;

uint32_t word(const Array& array, size_t i) { return static_cast<uint32_t>(array.get(i)); }

/// The picture's window, cut into 65,536 levels: fine enough to lose no tone of a 16-bit picture.
Array levels_of(const PictureInput& input) { return stretched(tones_of(input.picture), Scalar::kU16); }

Case case_from_picture(const PictureInput& input) {
  const Array levels = levels_of(input);
  Case test = case_with(*input.signature, {counts_of(levels)});
  test.description = "the picture's 65,536 bins";
  test.canvas = {levels.shape.rows, levels.shape.cols};
  return test;
}

Array histogram_chart(const Array& picture) {
  const Array bins = counts_of(picture);
  return tone_chart(bins, largest_in(bins));
}

Showing show(const PictureInput& input, const Compute& compute) {
  const Array levels = levels_of(input);
  const Case test = case_from_picture(input);
  const Array darker = compute(test);

  // The brightest pixels become white. Their rank is worked out here, so that one wrong sum spoils only its own level.
  const Array& bins = test.array(0);
  const double brightest_rank = std::max(1.0, levels.size() - bins.get(bins.size() - 1));
  const auto equalised = [&](size_t level) {
    return std::min(255.0, std::round(255 * darker.get(level) / brightest_rank));
  };
  Array picture(Scalar::kU8, levels.shape);
  for (size_t i = 0; i < picture.size(); ++i) picture.set(i, equalised(word(levels, i)));
  Array curve(Scalar::kU32, {1, 256});
  for (size_t level = 0; level < curve.size(); ++level) curve.set(level, darker.get(257 * level));

  const Array windowed = stretched(tones_of(input.picture), Scalar::kU8);
  return {.picture = picture,
          .extras = {{"windowed", windowed},
                     {"histogram", histogram_chart(windowed)},
                     {"cumulative", tone_chart(curve, levels.size())},
                     {"equalised_histogram", histogram_chart(picture)}},
          .input = to_8_bit(tones_of(input.picture), 1)};
}

/// The length of the pieces within which the output errs by a constant: 0 if by one throughout, 1 if there are none.
size_t piece_length(const Evidence& evidence, bool inclusive) {
  const auto error = [&](size_t i) -> uint32_t {
    return word(evidence.output, i) - word(evidence.expected.best, i) -
           (inclusive ? word(evidence.test.array(0), i) : 0);
  };
  size_t length = 0;
  for (size_t i = 1; i < evidence.output.size() && length != 1; ++i) {
    if (error(i) != error(i - 1)) length = std::gcd(length, i);
  }
  return length;
}

std::optional<Finding> inclusive(const Evidence& evidence) {
  const size_t length = piece_length(evidence, true);
  if (length > 0 && length < kWarp) return std::nullopt;
  // An answer that scans its totals in the same way has wrong offsets as well, even in its first piece.
  const bool starts_inclusive = evidence.output.get(0) == evidence.test.array(0).get(0);
  if (!starts_inclusive && piece_length(evidence, false) != 1) return std::nullopt;
  return Finding{"inclusive", "Each sum includes its own element: this scan is inclusive.",
                 "The exercise's is exclusive: d_out[0] is 0, and d_out[i] stops short of d_in[i]."};
}

/// What an answer has added to each piece in place of the sum of all those before it.
std::optional<Finding> known_offsets(const Evidence& evidence, size_t length) {
  const size_t n = evidence.output.size();
  const auto before = [&](size_t i) -> uint32_t {
    return i < n ? word(evidence.expected.best, i)
                 : word(evidence.expected.best, n - 1) + word(evidence.test.array(0), n - 1);
  };
  const auto offsets_are = [&](auto offset) {
    for (size_t start = 0; start < n; start += length) {
      if (word(evidence.output, start) != static_cast<uint32_t>(offset(start))) return false;
    }
    return true;
  };
  const std::string right = fmt::format("Each piece of {} elements is scanned correctly, but ", grouped(length));
  if (offsets_are([](size_t /*start*/) { return 0; })) {
    if (length > kLongestPiece) {
      return Finding{"totals-restart", right + "starts again from 0.",
                     "That is what one block's worth of totals covers. Their scan needs offsets too, like any other."};
    }
    return Finding{"first-block-only", right + "starts again from 0, so only the first is right.",
                   "Each piece still needs the sum of all the pieces before it."};
  }
  if (offsets_are([&](size_t start) { return start == 0 ? 0 : before(start) - before(start - length); })) {
    return Finding{"wrong-offsets", right + "is given the total of the one piece before it, not of all of them.",
                   "Scan the totals before you add them."};
  }
  if (offsets_are([&](size_t start) { return before(start + length) - before(start); })) {
    return Finding{"wrong-offsets", right + "is given its own total.", "Scan the totals, and add the result of that."};
  }
  if (offsets_are([&](size_t start) { return before(start + length); })) {
    return Finding{"wrong-offsets", right + "its offset includes its own total.",
                   "The scan of the totals must be exclusive as well: the first piece gets 0."};
  }
  return std::nullopt;
}

size_t first_wrong(const Evidence& evidence) {
  return std::find(evidence.wrong.begin(), evidence.wrong.end(), true) - evidence.wrong.begin();
}

std::optional<Finding> wrong_offsets(const Evidence& evidence) {
  const size_t length = piece_length(evidence, false);
  const size_t first = first_wrong(evidence);
  const Array& output = evidence.output;
  if (output.size() < kWarp || is_poison(output, first)) return std::nullopt;
  if (length == 0) {
    return Finding{"wrong-identity", fmt::format("Every sum is off by {}.", word(output, 0)),
                   "The sum of no elements is 0. What does your scan start from?"};
  }
  if (length < kWarp) return std::nullopt;
  if (auto finding = known_offsets(evidence, length)) return finding;
  return Finding{"wrong-offsets",
                 fmt::format("Within each piece the sums rise correctly, but the piece at index {} starts from {} and "
                             "should start from {}.",
                             first, word(output, first), word(evidence.expected.best, first)),
                 "Does a block's total include its last element, and does each block add the offset that is its own?"};
}

std::optional<Finding> in_floats(const Evidence& evidence) {
  constexpr double kLastExact = 0x1p24;
  for (size_t i = 0; i < evidence.output.size(); ++i) {
    const double right = evidence.expected.best.get(i);
    if (std::abs(evidence.output.get(i) - right) > (right <= kLastExact ? 0 : 1e-5 * right)) return std::nullopt;
  }
  return Finding{"rounding", "The sums are exact up to 16,777,216, and a little off beyond it.",
                 "That is where a float starts to skip whole numbers. Keep the sums in unsigned int."};
}

std::optional<Finding> right_at_first(const Evidence& evidence) {
  const size_t first = first_wrong(evidence);
  const size_t length = std::bit_floor(first);
  constexpr size_t kRightByChance = 4;
  if (length < kWarp || first > length + kRightByChance || is_poison(evidence.output, first)) return std::nullopt;
  return Finding{
      "beyond-first-block", fmt::format("The sums are right until index {}, and go wrong there.", first),
      fmt::format("If a block takes {} elements, what changes for the second block: its indices, its offset? "
                  "If it takes more, is a step of its scan missing?",
                  grouped(length))};
}

const Registration kScan({
    .case_from_picture = case_from_picture,
    .show = show,
    .mistakes = {inclusive, in_floats, wrong_offsets, right_at_first},
});

}  // namespace
}  // namespace lab::scan
