#include "grader/output/preview.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "grader/support/picture/picture.h"

namespace lab {
namespace {

constexpr size_t kGap = 2;
constexpr size_t kMostLines = 22;

/// xterm's palette: a cube of six levels from 16, and a finer ramp of greys from 232.
int palette_index(int red, int green, int blue) {
  const int brightest = std::max({red, green, blue});
  if (brightest - std::min({red, green, blue}) < 16 && brightest > 3) return 232 + std::clamp((green - 3) / 10, 0, 23);
  const auto level = [](int value) { return value < 48 ? 0 : std::max(1, (value - 35) / 40); };
  return 16 + 36 * level(red) + 6 * level(green) + level(blue);
}

std::string colour_of(const Array& rgb, size_t row, size_t col, const Style& style) {
  const auto channel = [&](size_t c) { return static_cast<int>(rgb.get(3 * (row * rgb.shape.cols + col) + c)); };
  if (style.true_colour) return fmt::format("2;{};{};{}", channel(0), channel(1), channel(2));
  return fmt::format("5;{}", palette_index(channel(0), channel(1), channel(2)));
}

}  // namespace

std::string preview(const std::vector<Captioned>& pictures, const Style& style) {
  if (!style.colour || pictures.empty()) return "";
  const Shape& shape = pictures.front().picture.shape;
  const size_t most_cols = (style.width - 1) / pictures.size() - kGap;
  const double scale = std::min(1.0 * most_cols / shape.cols, 2.0 * kMostLines / shape.rows);
  const size_t cols = std::max<size_t>(1, std::lround(scale * shape.cols));
  const size_t lines = std::max<size_t>(1, std::lround(scale * shape.rows / 2));

  std::vector<std::string> rows(lines + 1);
  for (const auto& [caption, picture] : pictures) {
    const Array small = to_8_bit(resized(picture, 2 * lines, cols), 3);
    const size_t width = std::max(cols, caption.size());
    rows[0] += fmt::format("{:{}}{:{}}", "", kGap, caption, width);
    for (size_t line = 0; line < lines; ++line) {
      std::string& text = rows[line + 1].append(kGap, ' ');
      for (size_t col = 0; col < cols; ++col) {
        text += fmt::format("\x1B[38;{};48;{}m\u2580", colour_of(small, 2 * line, col, style),
                            colour_of(small, 2 * line + 1, col, style));
      }
      text.append("\x1B[0m").append(width - cols, ' ');
    }
  }
  std::string text;
  for (const std::string& row : rows) text.append(row).append("\n");
  return text;
}

}  // namespace lab
