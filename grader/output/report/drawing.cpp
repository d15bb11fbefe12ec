#include "grader/output/report/drawing.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace lab {
namespace {

constexpr size_t kChartWidth = 512;
constexpr size_t kChartHeight = 240;
constexpr size_t kMostBands = 4;

bool has_own_drawing(const Exercise& exercise, const Case& test) {
  return test.name == kReferenceCase && !exercise.show;
}

Layout layout_of(const Exercise& exercise, const Case& test, const Shape& shape) {
  const Canvas& canvas = test.canvas;
  const size_t cells = shape.cells();
  const bool fills_canvas = canvas.rows * canvas.cols != 0 && cells % (canvas.rows * canvas.cols) == 0;
  if (fills_canvas && shape.rows <= kMostBands) return {canvas.rows, cells / canvas.rows};
  if (shape.rows <= kMostBands && shape.cols > kChartWidth) {
    const size_t cols = std::bit_ceil(static_cast<size_t>(std::sqrt(2.0 * static_cast<double>(cells))));
    return {(cells + cols - 1) / cols, cols};
  }
  return {shape.rows, shape.cols, shape.rows <= kMostBands && exercise.cell_noun != "pixel"};
}

/// One number for a cell. A pair is a complex number, or in a chart a point, whose height is its second part.
double level_of(const Array& array, size_t cell, const Layout& layout) {
  const size_t first = cell * array.shape.channels;
  if (array.shape.channels != 2) return array.get(first);
  return layout.is_chart ? array.get(first + 1) : std::hypot(array.get(first), array.get(first + 1));
}

struct Range {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  /// From 0 to 1, even for NaN.
  [[nodiscard]] double share(double level) const {
    if (!(high > low)) return level == low ? 0.5 : (level > low ? 1 : 0);
    return level > low ? std::min((level - low) / (high - low), 1.0) : 0;
  }
};

Range range_of(const Array& array, const Layout& layout) {
  if (array.scalar == Scalar::kU8 && !layout.is_chart) return {0, UINT8_MAX};
  Range range;
  for (size_t cell = 0; cell < array.shape.cells(); ++cell) {
    const double level = level_of(array, cell, layout);
    if (std::isfinite(level)) range = {std::min(range.low, level), std::max(range.high, level)};
  }
  if (layout.is_chart && array.shape.channels == 1) range = {std::min(range.low, 0.0), std::max(range.high, 0.0)};
  return range;
}

Array chart(const Array& array, const Layout& layout, const Range& range) {
  constexpr std::array<double, 3> kPaper = {18, 23, 30};
  constexpr std::array<double, 3> kInk = {134, 174, 255};
  const size_t width = kChartWidth / layout.cols;
  const size_t height = kChartHeight / layout.rows;
  Array picture(Scalar::kU8, {height * layout.rows, width * layout.cols, 3});
  // A tenth of each band stays free, and no bar is thinner than a line.
  const auto row_of = [&](double level) { return std::lround((0.95 - 0.9 * range.share(level)) * height); };
  const auto zero = row_of(0);
  for (size_t y = 0; y < picture.shape.rows; ++y) {
    for (size_t x = 0; x < picture.shape.cols; ++x) {
      const auto top = row_of(level_of(array, y / height * layout.cols + x / width, layout));
      const auto row = static_cast<long>(y % height);
      const bool is_gap = width >= 4 && x % width < std::max<size_t>(1, width / 10);
      const bool is_ink = !is_gap && row >= std::min(top, zero) && row <= std::max(top, zero);
      for (size_t c = 0; c < 3; ++c) picture.set(3 * (y * picture.shape.cols + x) + c, (is_ink ? kInk : kPaper)[c]);
    }
  }
  return picture;
}

Array plain_picture(const Array& array, const Layout& layout, const Range& range) {
  if (layout.is_chart) return chart(array, layout, range);
  const size_t channels = array.shape.channels;
  const bool is_colour = array.scalar == Scalar::kU8 && channels >= 3;
  Array picture(Scalar::kU8, {layout.rows, layout.cols, is_colour ? 3U : 1U});
  for (size_t cell = 0; cell < array.shape.cells(); ++cell) {
    if (is_colour) {
      std::copy_n(&array.bytes[cell * channels], 3, &picture.bytes[3 * cell]);
    } else {
      picture.set(cell, UINT8_MAX * range.share(level_of(array, cell, layout)) + 0.5);
    }
  }
  return picture;
}

/// A pixel may stand for several cells of its row, as where each colour is a cell.
bool fits(const Array& picture, const Layout& layout) {
  return picture.shape.rows == layout.rows && picture.shape.cols != 0 && layout.cols % picture.shape.cols == 0;
}

}  // namespace

std::vector<Surface> surfaces_of(const Exercise& exercise, const Case& test) {
  const Shape& output = test.output().array.shape;
  std::vector<Surface> surfaces = {{layout_of(exercise, test, output)}};
  for (const Buffer& buffer : test.job.buffers) {
    const Shape& shape = buffer.array.shape;
    const bool is_given =
        buffer.role == Role::kInput || (buffer.role == Role::kSpareInput && buffer.memory == Memory::kDevice);
    if (!is_given || shape.cells() == 0) continue;
    // The exercise's own drawing leaves out the padding of an input's rows.
    const bool is_padded = has_own_drawing(exercise, test) && !exercise.draw_input && shape.cols > output.cols;
    if (shape.rows == output.rows && (shape.cols == output.cols || is_padded)) {
      surfaces.front().inputs.push_back(&buffer);
    } else {
      surfaces.push_back({layout_of(exercise, test, shape), {&buffer}});
    }
  }
  return surfaces;
}

Array output_picture(const Exercise& exercise, const Case& test, const Array& output, const Array& expected) {
  const Layout layout = layout_of(exercise, test, output.shape);
  if (has_own_drawing(exercise, test)) {
    if (Array picture = exercise.draw(test, output); fits(picture, layout)) return picture;
  }
  return plain_picture(output, layout, range_of(expected, layout));
}

Array input_picture(const Exercise& exercise, const Case& test, const Buffer& input, const Layout& layout) {
  const bool is_first = &input == test.job.buffers.data();
  const bool is_like_output = !exercise.draw_input && (is_first || input.array.shape == test.array(0).shape);
  if (has_own_drawing(exercise, test) && (is_first || is_like_output)) {
    Array picture = is_like_output ? exercise.draw(test, input.array) : exercise.draw_input(test);
    if (fits(picture, layout)) return picture;
  }
  return plain_picture(input.array, layout, range_of(input.array, layout));
}

}  // namespace lab
