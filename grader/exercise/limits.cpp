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

Case limit_case(std::string name, Shape size, std::string_view noun, Job job) {
  const std::string rows = size.rows == 1 ? "" : counted(size.rows, "row") + " of ";
  return {std::move(name), group::kLimits, rows + counted(size.cols, noun), std::move(job)};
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
  return limit_case(std::move(name), to, noun, std::move(small.job));
}

void add_to_series(std::vector<Case>& cases, Case next) {
  next.name = fmt::format("series-{}", std::ranges::count(cases, group::kSeries, &Case::group) + 1);
  next.group = group::kSeries;
  cases.push_back(std::move(next));
}

std::vector<FurtherSize> list_series_and_limits() {
  std::vector<FurtherSize> sizes;
  for (size_t block = 32; block <= 8192; block *= 2) {
    for (const size_t length : {block - 1, block, block + 1}) sizes.push_back({{1, length}});
  }
  for (const size_t length : {700, 700, 2}) sizes.push_back({{1, length}});
  sizes.push_back({kSmallList, "limit-odd", {1, kOddSide * kOddSide}});
  sizes.push_back({kSmallList, "limit", {1, kMostCells}});
  return sizes;
}

std::vector<FurtherSize> grid_series_and_limits() {
  constexpr size_t kTile = 32;
  constexpr size_t kShortSide = kMostCells / kLongestSide;
  std::vector<FurtherSize> sizes;
  sizes.reserve(2 * kTile);
  for (size_t rest = 0; rest < kTile; ++rest) sizes.push_back({{kTile + 1 + rest * 13 % kTile, 2 * kTile + 1 + rest}});
  for (const Shape& shape : {Shape{64, 70}, {64, 70}, {24, 70}, {24, 35}}) sizes.push_back({shape});
  // The first two are small enough for a whole run, even of a slow answer or on a slow machine.
  sizes.push_back({kSmallPicture, "limit-cols", {kSmallPicture.rows, kLongestSide}});
  sizes.push_back({kSmallPicture, "limit-rows", {kLongestSide, kSmallPicture.cols}});
  sizes.push_back({kSmallPicture, "limit-odd", {kOddSide, kOddSide}});
  sizes.push_back({kSmallPicture, "limit-wide", {kShortSide, kLongestSide}});
  sizes.push_back({kSmallPicture, "limit-tall", {kLongestSide, kShortSide}});
  return sizes;
}

void add_further_cases(std::vector<Case>& cases, const std::vector<FurtherSize>& sizes, std::string_view noun,
                       const SmallCase& make) {
  for (const FurtherSize& size : sizes) {
    if (size.limit.empty()) {
      add_to_series(cases, make(size.shape));
    } else {
      cases.push_back(enlarged(make(size.shape), size.limit, size.shape, size.enlarged, noun));
    }
  }
}

}  // namespace lab
