#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "grader/exercise/exercise.h"
#include "grader/exercise/limits.h"
#include "grader/exercise/options.h"
#include "grader/support/picture/picture.h"
#include "problem_sets/24_lungs/lungs.h"
#include "rubrics/shared/filters/reads.h"

namespace lab::lungs {
namespace {

struct Grid {
  int rows;
  int cols;
  std::vector<uint8_t> cells;
};

int parameter(const Case& test, size_t index) { return static_cast<int>(test.job.parameters.at(index)); }

Grid valleys(const Case& test) {
  const Array& picture = test.array(0);
  const int reach = parameter(test, 0);
  const int depth = parameter(test, 1);
  Grid mask{static_cast<int>(picture.shape.rows), static_cast<int>(picture.shape.cols), {}};
  for (int row = 0; row < mask.rows; ++row) {
    const auto* line = reinterpret_cast<const uint8_t*>(picture.bytes.data()) + row * mask.cols;
    for (int col = 0; col < mask.cols; ++col) {
      const int left = *std::max_element(line + std::max(col - reach, 0), line + col + 1);
      const int right = *std::max_element(line + col, line + std::min(col + reach + 1, mask.cols));
      mask.cells.push_back(std::min(left, right) - line[col] > depth ? 1 : 0);
    }
  }
  return mask;
}

Grid after_pass(const Grid& mask, bool erodes, bool along_row, int radius) {
  const int length = along_row ? mask.cols : mask.rows;
  const int stride = along_row ? 1 : mask.cols;
  Grid result = mask;
  for (int i = 0; i < mask.rows * mask.cols; ++i) {
    const int place = i / stride % length;
    const int before = std::min(radius, place);
    const int after = std::min(radius, length - 1 - place);
    int marked = 0;
    for (int step = -before; step <= after; ++step) marked += mask.cells[i + step * stride];
    result.cells[i] = erodes ? marked == 1 + before + after : marked > 0;
  }
  return result;
}

Expected reference(const Case& test) {
  Grid mask = valleys(test);
  for (const bool erodes : {true, false}) {
    for (const bool along_row : {true, false}) mask = after_pass(mask, erodes, along_row, parameter(test, 2));
  }
  Array result(Scalar::kU8, test.array(0).shape);
  for (size_t i = 0; i < result.size(); ++i) result.set(i, mask.cells[i] * 255);
  return exactly(result);
}

Case make_case(std::string name, std::string_view group, Array picture, size_t reach, size_t depth, size_t radius) {
  const Shape shape = picture.shape;
  return {std::move(name), group,
          fmt::format("a {} x {} picture with reach {}, depth {} and radius {}", shape.cols, shape.rows, reach, depth,
                      radius),
          Job{{{"d_picture", Role::kInput, Memory::kDevice, std::move(picture)},
               output_buffer("d_mask", Memory::kDevice, Scalar::kU8, shape)},
              {static_cast<double>(reach), static_cast<double>(depth), static_cast<double>(radius)}},
          Canvas{shape.rows, shape.cols}};
}

/// Levels and depths are multiples of this, so that many pixels lie exactly on the threshold.
constexpr size_t kLevelStep = 17;

/// Overlapping rectangles: valleys of all sizes, of which an erosion removes some.
Array patchwork(Random& random, size_t rows, size_t cols) {
  constexpr size_t kLongest = 12;
  Array picture(Scalar::kU8, {rows, cols});
  for (size_t patch = 0; patch < 8 + rows * cols / 12; ++patch) {
    const size_t top = random.between(0, rows - 1);
    const size_t left = random.between(0, cols - 1);
    const size_t bottom = std::min(top + random.between(1, kLongest), rows);
    const size_t right = std::min(left + random.between(1, std::min(kLongest, 1 + cols / 3)), cols);
    const size_t level = kLevelStep * random.between(0, 15);
    for (size_t row = top; row < bottom; ++row) {
      for (size_t col = left; col < right; ++col) picture.set(row * cols + col, level);
    }
  }
  return picture;
}

/// Black, with white banks that only the longest reach finds from between them.
Array far_banks() {
  Array picture(Scalar::kU8, {18, 2 * kMaxLungReach + 5});
  for (size_t row = 0; row < picture.shape.rows; ++row) {
    picture.set(row * picture.shape.cols + row, 255);
    picture.set(row * picture.shape.cols + 3 * kMaxLungReach / 2 + row / 2, 255);
  }
  return picture;
}

std::vector<Case> cases(Random& random) {
  std::vector<Case> all = {
      make_case("widest", group::kExtremes, far_banks(), kMaxLungReach, 254, 15),
      make_case("narrowest", group::kExtremes, random_array(random, Scalar::kU8, {9, 21}, 0, 256), 1, 0, 0),
      make_case("no-reach", group::kExtremes, patchwork(random, 4, 9), 0, 0, 1)};
  for (const Size& size : grid_sizes(random)) {
    Array picture = patchwork(random, size.rows, size.cols);
    const size_t reach = random.between(8, 12);
    const size_t depth = kLevelStep * random.between(1, 3);
    const size_t radius = size.rows * size.cols < 100 ? 1 : 2;
    all.push_back(make_case(size.name, size.group, std::move(picture), reach, depth, radius));
  }
  add_further_cases(all, grid_series_and_limits(), "pixel", [&](Shape shape) {
    return make_case("", {}, random_array(random, Scalar::kU8, shape, 0, 256), 2, 20, shape == kSmallPicture ? 0 : 1);
  });
  return all;
}

/// The reach spans one lung of a chest that fills the picture, and the depth is 30% of its range of greys.
Case case_from_picture(const PictureInput& input) {
  constexpr size_t kCols = 256;
  const Shape& shape = input.picture.shape;
  const double shrink = std::max({1.0, shape.cols / (1.0 * kCols), shape.rows / (4.0 * kCols)});
  const auto shrunk = [&](size_t side) { return std::max<size_t>(std::lround(side / shrink), 1); };
  Array picture = resized(to_8_bit(input.picture, 1), shrunk(shape.rows), shrunk(shape.cols));
  std::vector<std::byte> levels = picture.bytes;
  std::sort(levels.begin(), levels.end());
  const auto level = [&](size_t percent) { return static_cast<size_t>(levels[levels.size() * percent / 100]); };
  const size_t cols = picture.shape.cols;
  const size_t usual_depth = (level(95) - level(5)) * 3 / 10;
  const auto depth = static_cast<size_t>(number_option(input, "--depth", {0, 255, true}, usual_depth));
  const auto radius = static_cast<size_t>(number_option(input, "--radius", {0, 15, true}, 3));
  Case test = make_case("", group::kLarge, std::move(picture), cols * 5 / 16, depth, radius);
  test.canvas.zoom = 2;
  return test;
}

/// The radiograph, tinted where the mask is set and outlined where it ends.
Array draw(const Case& test, const Array& mask) {
  constexpr std::array kTint = {0.0, 210.0, 255.0};
  const size_t cols = mask.shape.cols;
  Array picture(Scalar::kU8, {mask.shape.rows, cols, 3});
  for (size_t i = 0; i < mask.size(); ++i) {
    const auto is_clear = [&](size_t other) { return other < mask.size() && mask.get(other) == 0; };
    const bool on_outline = is_clear(i - cols) || is_clear(i + cols) || (i % cols > 0 && is_clear(i - 1)) ||
                            (i % cols + 1 < cols && is_clear(i + 1));
    const double share = mask.get(i) / 255 * (on_outline ? 1 : 0.25);
    for (size_t c = 0; c < 3; ++c) picture.set(3 * i + c, std::lerp(test.array(0).get(i), kTint.at(c), share));
  }
  return picture;
}

constexpr std::string_view kLoadsAdvice =
    "Neighbouring threads load nearly the same bytes. A shared tile loads them once for the block, and a square window "
    "can be done as a row and then a column.";

const Registration kLungs({
    .cases = cases,
    .case_from_picture = case_from_picture,
    .reference = reference,
    .draw = draw,
    .draw_input = [](const Case& test) { return test.array(0); },
    .measures = {filters::bytes_loaded_per_pixel(kLoadsAdvice)},
});

}  // namespace
}  // namespace lab::lungs
