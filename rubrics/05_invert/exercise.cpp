#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "grader/exercise/limits.h"
#include "grader/support/picture/picture.h"
#include "grader/support/text.h"
#include "rubrics/05_invert/layout.h"

namespace lab::invert {
namespace {

/// `input` holds the picture as `layout` says. The output buffer gets as many rows.
Case make_case(std::string name, std::string_view group, Array input, const Layout& layout) {
  const Shape& picture = layout.picture;
  const bool is_region = layout.in.first > 0;
  const std::string around = is_region ? "the picture around " : "";
  const Shape output{input.shape.rows, layout.out.step};
  const auto number = [](size_t value) { return static_cast<double>(value); };
  return {std::move(name), group,
          fmt::format("a {} x {} {} of {}, with steps of {} and {}", picture.cols, picture.rows,
                      is_region ? "region" : "picture", counted(picture.channels, "channel"), layout.in.step,
                      layout.out.step),
          Job{{{around + "d_in", Role::kInput, Memory::kDevice, std::move(input)},
               output_buffer(around + "d_out", Memory::kDevice, Scalar::kU8, output)},
              {number(picture.rows), number(picture.cols), number(picture.channels), number(layout.in.first),
               number(layout.out.first)}},
          Canvas{picture.rows, picture.cols}};
}

/// None of them is the poison, or inverts to it, so that a byte that holds the poison was never written.
Array random_bytes(Random& random, Shape shape) {
  const double poison = poisoned(Scalar::kU8, {1, 1}).get(0);
  Array bytes = random_array(random, Scalar::kU8, shape, 0, 256);
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (bytes.get(i) == poison || bytes.get(i) == 255 - poison) bytes.set(i, 0);
  }
  return bytes;
}

struct Padding {
  size_t channels;
  size_t in;  ///< Bytes after each row.
  size_t out;
};

Padding padding_for(const std::string& size) {
  static const std::map<std::string, Padding> kPaddings = {
      {"one", {1, 0, 0}},   {"tiny-wide", {1, 3, 3}}, {"tiny-tall", {4, 4, 4}},
      {"row", {3, 0, 0}},   {"column", {3, 1, 1}},    {"wide", {3, 7, 20}},
      {"tall", {4, 12, 4}}, {"even", {3, 0, 0}},      {"large", {3, 13, 5}}};
  return kPaddings.at(size);
}

Case padded(const Size& size, Random& random) {
  const Padding padding = padding_for(size.name);
  const size_t width = size.cols * padding.channels;
  const Layout layout{{size.rows, size.cols, padding.channels}, {0, width + padding.in}, {0, width + padding.out}};
  return make_case(size.name, size.group, random_bytes(random, {size.rows, layout.in.step}), layout);
}

/// From one place in a larger picture to another place in a second one.
Case region(size_t channels, Random& random) {
  constexpr size_t kMargin = 6;
  const Shape picture{random.prime_from(11, 19), random.prime_from(33, 47), channels};
  const auto somewhere = [&](size_t cols) {
    const size_t top = random.between(1, kMargin - 1);
    return Rows{(top * cols + random.between(1, kMargin - 1)) * channels, cols * channels};
  };
  const Layout layout{picture, somewhere(picture.cols + kMargin + 3), somewhere(picture.cols + kMargin)};
  return make_case(fmt::format("region-{}", channels), group::kUneven,
                   random_bytes(random, {picture.rows + kMargin, layout.in.step}), layout);
}

/// Every value in every channel.
Case extremes() {
  constexpr size_t kSide = 16;
  const Layout layout{{kSide, kSide, 4}, {0, 4 * kSide}, {0, 4 * kSide}};
  Array input(Scalar::kU8, {kSide, 4 * kSide});
  for (size_t i = 0; i < input.size(); ++i) input.bytes[i] = static_cast<std::byte>(i / 4 + i % 4 * 64);
  return make_case("extremes", group::kExtremes, input, layout);
}

std::vector<Case> cases(Random& random) {
  std::vector<Case> all = {extremes(), region(1, random), region(3, random), region(4, random)};
  for (const Size& size : grid_sizes(random)) all.push_back(padded(size, random));
  add_further_cases(all, grid_series_and_limits(), "pixel", [&](Shape shape) {
    shape.channels = all.size() % 2 == 0 ? 3 : 4;
    const size_t step = shape.cols * shape.channels;
    return make_case("", {}, random_bytes(random, {shape.rows, step}), {shape, {0, step}, {0, step}});
  });
  // Rows that end before the next multiple of 4.
  for (size_t cols = 1; cols <= 3; ++cols)
    add_to_series(all, make_case("", {}, random_bytes(random, {4, 9}), {{4, cols, 1}, {1, 9}, {1, 9}}));
  for (Case& test : all) {
    const Shape& bytes = test.output().shape();
    std::vector<double>& numbers = test.job.parameters;
    if (test.is_enlarged()) numbers.insert(numbers.end(), {1.0 * bytes.rows, bytes.cols / numbers[2]});
  }
  return all;
}

/// Copies one row of pixels. The lab's pictures are red first, and the exercise's blue first, as OpenCV's are.
void copy_swapping_red_and_blue(const std::byte* from, std::byte* to, const Shape& picture) {
  std::copy_n(from, picture.cols * picture.channels, to);
  if (picture.channels == 1) return;
  for (size_t col = 0; col < picture.cols; ++col) std::swap(to[col * picture.channels], to[col * picture.channels + 2]);
}

/// The input is padded as cudaMallocPitch would pad it. The output is not, so that its bytes fold into the canvas.
Case case_from_picture(const PictureInput& input) {
  constexpr size_t kPitchUnit = 512;
  const Array picture = to_8_bit(input.picture, input.picture.shape.channels);
  const size_t width = picture.shape.cols * picture.shape.channels;
  const Layout layout{picture.shape, {0, (width + kPitchUnit - 1) / kPitchUnit * kPitchUnit}, {0, width}};
  Array rows(Scalar::kU8, {picture.shape.rows, layout.in.step});
  for (size_t row = 0; row < picture.shape.rows; ++row)
    copy_swapping_red_and_blue(&picture.bytes[row * width], &rows.bytes[layout.in.at(row, 0)], picture.shape);
  return make_case("", group::kLarge, std::move(rows), layout);
}

Array draw(const Case& test, const Array& rows) {
  const Layout layout = layout_of(test);
  Array picture(Scalar::kU8, layout.picture);
  for (size_t row = 0; row < picture.shape.rows; ++row)
    copy_swapping_red_and_blue(&rows.bytes[row * rows.shape.cols], &picture.bytes[row * layout.width()], picture.shape);
  return picture;
}

Expected reference(const Case& test) {
  const Layout layout = layout_of(test);
  const Array& input = test.array(0);
  Expected expected;
  expected.best = test.output().array;  // What lies outside the picture must stay as it was.
  for (size_t row = 0; row < layout.picture.rows; ++row) {
    for (size_t place = 0; place < layout.width(); ++place) {
      const int value = std::to_integer<int>(input.bytes[layout.in.at(row, place)]);
      expected.best.bytes[layout.out.at(row, place)] =
          static_cast<std::byte>(inverted(value, place % layout.picture.channels));
    }
  }
  expected.low = expected.high = expected.best;
  return expected;
}

/// The general causes know nothing of padding.
std::optional<Finding> padding_written(const Evidence& evidence) {
  const Layout layout = layout_of(evidence.test);
  CellMask outside = evidence.wrong;
  for (size_t row = 0; row < layout.picture.rows; ++row)
    std::fill_n(outside.begin() + static_cast<ptrdiff_t>(layout.out.at(row, 0)), layout.width(), false);
  if (std::ranges::count(outside, true) == 0) return std::nullopt;
  return Finding{"padding-written",
                 counted(std::ranges::count(outside, true), "byte") + " outside the picture changed.",
                 "A row starts at row * outStep, and ends numCols * channels bytes later. What follows may be another "
                 "part of a larger picture."};
}

const Registration kInvert({
    .cases = cases,
    .case_from_picture = case_from_picture,
    .reference = reference,
    .draw = draw,
    .mistakes = {padding_written},
});

}  // namespace
}  // namespace lab::invert
