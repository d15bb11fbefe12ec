#include "rubrics/09_camera/mistakes.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/support/text.h"
#include "rubrics/09_camera/stream.h"

namespace lab::camera {
namespace {

using window::kWordBytes;

/// A run of this many pixels is never right, or alike, by chance; nor does an answer have this many bands.
constexpr size_t kManyPixels = 64;

bool has_any(const CellMask& mask) { return std::find(mask.begin(), mask.end(), true) != mask.end(); }

bool repeats_after(const Array& output, size_t period) {
  const size_t frame_bytes = kWordBytes * output.shape.cols;
  for (size_t frame = 0; frame < output.shape.rows; ++frame) {
    const std::byte* start = &output.bytes[frame * frame_bytes];
    if (!std::equal(start + kWordBytes * period, start + frame_bytes, start)) return false;
  }
  return true;
}

}  // namespace

std::optional<Finding> not_copied_back(const Evidence& evidence) {
  const CellMask& wrong = evidence.wrong;
  const size_t pixels = evidence.output.shape.cols;
  for (size_t cell = 0; cell < wrong.size(); ++cell) {
    // Alpha is a word's last byte, so a copy that ends inside the word leaves it out.
    const bool is_missing = is_poison(evidence.output, kWordBytes * cell + window::kAlpha);
    if (wrong[cell] != is_missing || wrong[cell] != wrong[cell % pixels]) return std::nullopt;
  }
  const auto missing = static_cast<size_t>(std::count(wrong.begin(), wrong.begin() + pixels, true));
  if (pixels < 8 * kManyPixels) return std::nullopt;
  if (missing < kManyPixels && !has_any({wrong.begin(), wrong.begin() + (pixels - missing)})) {
    return Finding{"edge-missing",
                   fmt::format("Each frame is right but for its end: {} of {} never reached h_out.", grouped(missing),
                               counted(pixels, "pixel")),
                   "Dividing integers rounds down. Does the last band reach the end of the frame?"};
  }
  if (missing < pixels / 2 || missing > pixels / 2 + kManyPixels) return std::nullopt;
  return Finding{"partly-written", "Half of each frame is right, and the other half never reached h_out.",
                 "A pixel of the output has four bytes, where one of the input has two. Is each copy back that large, "
                 "and is there one for every band?"};
}

std::optional<Finding> band_repeated(const Evidence& evidence) {
  const size_t pixels = evidence.output.shape.cols;
  const auto begin = evidence.wrong.begin();
  const auto first_wrong = static_cast<size_t>(std::find(begin, begin + pixels, true) - begin);
  if (first_wrong < kManyPixels || first_wrong + kManyPixels > pixels) return std::nullopt;
  // The second band's first few pixels may be right by chance.
  for (size_t band = first_wrong; band > first_wrong - kManyPixels; --band) {
    if (!repeats_after(evidence.output, band)) continue;
    return Finding{
        "band-repeated",
        fmt::format("The first {} pixels of each frame are right, and the rest repeats them.", grouped(band)),
        "Every band got the first band's pixels. Does each copy start at its own band, at both of its ends?"};
  }
  return std::nullopt;
}

std::optional<Finding> stale_window(const Evidence& evidence) {
  const Expected stale = window::expected_words(evidence.test.array(0), window_of(evidence.test, 0));
  if (evidence.wrong.size() < kManyPixels || has_any(window::wrong_words(evidence.test, stale, evidence.output)))
    return std::nullopt;
  return Finding{"stale-window", "Every frame went through the first frame's window.",
                 "Keep buffers and streams between frames, but not low and high: each call brings its own."};
}

std::optional<Finding> wrong_pixels(const Evidence& evidence) {
  const Shape& shape = evidence.output.shape;
  std::optional<Finding> common;
  for (size_t frame = 0; frame < shape.rows; ++frame) {
    const auto start = evidence.wrong.begin() + frame * shape.cols;
    const CellMask wrong(start, start + shape.cols);
    if (!has_any(wrong)) continue;
    const Array values = frame_of(evidence.test.array(0), frame);
    const window::Window window = window_of(evidence.test, frame);
    const std::optional<Finding> finding = window::wrong_levels(
        {evidence.test, window::expected_words(values, window), frame_of(evidence.output, frame), wrong}, values,
        window);
    if (!finding || (common && common->kind != finding->kind)) return std::nullopt;
    if (!common) common = finding;
  }
  return common;
}

}  // namespace lab::camera
