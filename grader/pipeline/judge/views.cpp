#include "grader/pipeline/judge/views.h"

#include <algorithm>
#include <cmath>

#include "grader/pipeline/judge/causes.h"
#include "grader/pipeline/judge/region.h"

namespace lab {
namespace {

constexpr size_t kViewRows = 3;
constexpr size_t kViewCols = 5;

/// Starts one before the wrong cell where it can, to show a right neighbour too.
size_t window_start(size_t wrong, size_t length, size_t total) {
  return std::min(wrong - std::min<size_t>(wrong, 1), total - length);
}

template <typename Cell>
auto window(const CellView& view, size_t rows, size_t cols, size_t stride, Cell cell) {
  std::vector<std::vector<decltype(cell(0))>> table(rows);
  for (size_t row = 0; row < rows; ++row) {
    for (size_t col = 0; col < cols; ++col)
      table[row].push_back(cell((view.first_row + row) * stride + view.first_col + col));
  }
  return table;
}

}  // namespace

bool is_padding(const Array& expected, size_t cell) {
  if (expected.shape.channels > 1) return false;
  const auto is_all_poison = [&](size_t first, size_t stride, size_t count) {
    size_t i = 0;
    while (i < count && is_poison(expected, first + i * stride)) ++i;
    return count > 1 && i == count;
  };
  const Shape& shape = expected.shape;
  const size_t col = cell % shape.cols;
  return is_all_poison(col, shape.cols, shape.rows) || is_all_poison(cell - col, 1, shape.cols);
}

CellMask gaps_of(const Evidence& evidence) {
  CellMask blank = unwritten_cells(evidence);
  if (evidence.output.shape.channels > 1) return blank;
  const auto spread = [&](size_t from, size_t to) {
    if (!blank[from] || blank[to] || !is_poison(evidence.output, to)) return;
    blank[to] = !is_padding(evidence.expected.best, to);
  };
  for (size_t cell = 1; cell < blank.size(); ++cell) spread(cell - 1, cell);
  for (size_t cell = blank.size() - 1; cell > 0; --cell) spread(cell, cell - 1);
  return blank;
}

CellView cell_view(const Evidence& evidence) {
  const Shape& shape = evidence.output.shape;
  const size_t first = region_of(evidence.wrong, shape).first;
  const size_t rows = std::min(shape.rows, kViewRows);
  const size_t cols = std::min(shape.cols, kViewCols);
  CellView view{window_start(first / shape.cols, rows, shape.rows), window_start(first % shape.cols, cols, shape.cols),
                shape.rows == 1};
  const auto add = [&](const std::string& name, const Array& array, const CellMask& blank) {
    const auto text = [&](size_t cell) {
      const bool is_output = &array == &evidence.output || &array == &evidence.expected.best;
      if (is_output && is_padding(evidence.expected.best, cell) && is_poison(array, cell))
        return std::string("padding");
      return !blank.empty() && blank[cell] ? "unwritten" : cell_text(array, cell);
    };
    view.tables.push_back({name, window(view, rows, cols, shape.cols, text)});
  };

  for (const Buffer& buffer : evidence.test.job.buffers) {
    const Shape& other = buffer.array.shape;
    if (buffer.role == Role::kInput && other.rows == shape.rows && other.cols == shape.cols)
      add(buffer.name, buffer.array, {});
  }
  add("expected", evidence.expected.best, {});
  const CellMask gaps = gaps_of(evidence);
  add(evidence.test.output().name, evidence.output, gaps);
  view.wrong =
      window(view, rows, cols, shape.cols, [&](size_t cell) -> bool { return evidence.wrong[cell] || gaps[cell]; });
  return view;
}

Array difference_picture(const Evidence& evidence) {
  const Canvas& canvas = evidence.test.canvas;
  const Array& output = evidence.output;
  Array picture(Scalar::kU8, {canvas.rows, canvas.cols, 3});
  const size_t values_per_pixel = output.size() / picture.shape.cells();
  const double half_range = output.is_float() ? 0.5 : 128;
  const CellMask blank = gaps_of(evidence);

  for (size_t i = 0; i < output.size(); ++i) {
    const size_t cell = i / output.shape.channels;
    if (!evidence.wrong[cell] && !blank[cell]) continue;
    const size_t red = 3 * (i / values_per_pixel);
    const double heat = std::fmin(1, std::abs(output.get(i) - evidence.expected.best.get(i)) / half_range);
    picture.set(red, blank[cell] ? 40 : 255);
    picture.set(red + 1, blank[cell] ? 110 : std::max(picture.get(red + 1), 255 * heat));
    picture.set(red + 2, blank[cell] ? 255 : 0);
  }
  return picture;
}

Array difference_picture(const Array& reference, const Array& output) {
  Array picture(Scalar::kU8, {output.shape.rows, output.shape.cols, 3});
  for (size_t i = 0; i < output.size(); ++i) {
    const double levels = std::abs(output.get(i) - reference.get(i));
    if (levels <= 1) continue;
    const size_t red = 3 * (i / output.shape.channels);
    picture.set(red, 255);
    picture.set(red + 1, std::clamp(2 * levels, picture.get(red + 1), 255.0));
  }
  return picture;
}

}  // namespace lab
