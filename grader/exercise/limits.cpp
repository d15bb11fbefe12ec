#include "grader/exercise/limits.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/support/text.h"

namespace lab {
namespace {

/// Its square is one more than a multiple of 2^14 * 4095, so of every usual block size, and a float rounds it down.
constexpr size_t kOddSide = 8191;

}  // namespace

void enlarge(Buffer& buffer, Shape shape) {
  if (shape == buffer.array.shape) return;
  buffer.enlarged = shape;
  if (buffer.role == Role::kOutput) return;
  Array kept(buffer.array.scalar, buffer.array.shape);
  copy_corners(buffer, buffer.array, kept);
  buffer.array = std::move(kept);
}

Case enlarged(Case small, std::string name, Shape from, Shape to, std::string_view noun) {
  for (Buffer& buffer : small.job.buffers) {
    const Shape shape = buffer.array.shape;
    if (shape.rows == from.rows && shape.cols % from.cols == 0) {
      enlarge(buffer, {to.rows, shape.cols / from.cols * to.cols, shape.channels});
    } else if (shape.rows == from.cols && shape.cols == from.rows) {
      enlarge(buffer, {to.cols, to.rows, shape.channels});
    }
  }
  const std::string rows = to.rows == 1 ? "" : counted(to.rows, "row") + " of ";
  return {std::move(name), group::kLimits, rows + counted(to.cols, noun), std::move(small.job)};
}

void add_to_series(std::vector<Case>& cases, Case next) {
  next.name = fmt::format("series-{}", std::ranges::count(cases, group::kSeries, &Case::group) + 1);
  next.group = group::kSeries;
  cases.push_back(std::move(next));
}

void add_list_series_and_limits(std::vector<Case>& cases, std::string_view noun, const SmallCase& make) {
  for (size_t block = 32; block <= 8192; block *= 2) {
    for (const size_t length : {block - 1, block, block + 1}) add_to_series(cases, make({1, length}));
  }
  for (const size_t length : {700, 700, 2}) add_to_series(cases, make({1, length}));

  constexpr Shape kSmall{1, 260};
  cases.push_back(enlarged(make(kSmall), "limit-odd", kSmall, {1, kOddSide * kOddSide}, noun));
  cases.push_back(enlarged(make(kSmall), "limit", kSmall, {1, kMostCells}, noun));
}

void add_grid_series_and_limits(std::vector<Case>& cases, std::string_view noun, const SmallCase& make) {
  constexpr size_t kTile = 32;
  for (size_t rest = 0; rest < kTile; ++rest)
    add_to_series(cases, make({kTile + 1 + rest * 13 % kTile, 2 * kTile + 1 + rest}));
  for (const Shape& shape : {Shape{64, 70}, {64, 70}, {24, 70}, {24, 35}}) add_to_series(cases, make(shape));

  // The first two are small enough for a whole run, even of a slow answer or on a slow machine.
  const auto [few_rows, few_cols] = std::pair(kSmallPicture.rows, kSmallPicture.cols);
  cases.push_back(enlarged(make(kSmallPicture), "limit-cols", kSmallPicture, {few_rows, kLongestSide}, noun));
  cases.push_back(enlarged(make(kSmallPicture), "limit-rows", kSmallPicture, {kLongestSide, few_cols}, noun));
  constexpr size_t kShortSide = kMostCells / kLongestSide;
  cases.push_back(enlarged(make(kSmallPicture), "limit-odd", kSmallPicture, {kOddSide, kOddSide}, noun));
  cases.push_back(enlarged(make(kSmallPicture), "limit-wide", kSmallPicture, {kShortSide, kLongestSide}, noun));
  cases.push_back(enlarged(make(kSmallPicture), "limit-tall", kSmallPicture, {kLongestSide, kShortSide}, noun));
}

}  // namespace lab
