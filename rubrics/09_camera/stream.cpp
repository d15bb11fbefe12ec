#include "rubrics/09_camera/stream.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/exercise/options.h"
#include "grader/support/picture/picture.h"
#include "grader/support/text.h"

namespace lab::camera {
namespace {

constexpr size_t kFrameRows = 512;
constexpr size_t kFrameCols = 640;

void set_frame(Array& frames, size_t frame, const Array& one) {
  std::copy(one.bytes.begin(), one.bytes.end(), &frames.bytes[frame * one.bytes.size()]);
}

/// A part of the picture in a frame's proportions, `progress` of the way from the top left to the bottom right.
Array view_of(const Array& picture, double progress) {
  constexpr double kWidestShare = 0.6;  // The rest is the room to pan in.
  const Shape& whole = picture.shape;
  const double scale = std::min(kWidestShare * whole.cols / kFrameCols, 1.0 * whole.rows / kFrameRows);
  Array view(picture.scalar,
             {std::max<size_t>(1, scale * kFrameRows), std::max<size_t>(1, scale * kFrameCols), whole.channels});
  const auto top = static_cast<size_t>(progress * (whole.rows - view.shape.rows));
  const auto left = static_cast<size_t>(progress * (whole.cols - view.shape.cols));
  const size_t pixel_bytes = whole.channels * size_of(picture.scalar);
  const size_t row_bytes = view.shape.cols * pixel_bytes;
  for (size_t row = 0; row < view.shape.rows; ++row)
    std::copy_n(&picture.bytes[((top + row) * whole.cols + left) * pixel_bytes], row_bytes,
                &view.bytes[row * row_bytes]);
  return resized(view, kFrameRows, kFrameCols);
}

/// Each frame at half its size, four to a row, on white. `scale` turns the first channel's values into levels.
Array contact_sheet(const Array& frames, double scale) {
  constexpr size_t kGap = 8;
  constexpr size_t kRows = kFrameRows / 2;
  constexpr size_t kCols = kFrameCols / 2;
  const size_t across = std::min<size_t>(frames.shape.rows, 4);
  const size_t down = (frames.shape.rows + across - 1) / across;
  Array sheet(Scalar::kU8, {down * (kRows + kGap) - kGap, across * (kCols + kGap) - kGap});
  std::fill(sheet.bytes.begin(), sheet.bytes.end(), std::byte{255});
  for (size_t frame = 0; frame < frames.shape.rows; ++frame) {
    const auto at = [&](size_t pixel) {
      return frames.get((frame * frames.shape.cols + pixel) * frames.shape.channels);
    };
    const size_t corner = frame / across * (kRows + kGap) * sheet.shape.cols + frame % across * (kCols + kGap);
    for (size_t row = 0; row < kRows; ++row) {
      for (size_t col = 0; col < kCols; ++col) {
        const size_t pixel = 2 * (row * kFrameCols + col);
        const double sum = at(pixel) + at(pixel + 1) + at(pixel + kFrameCols) + at(pixel + kFrameCols + 1);
        sheet.set(corner + row * sheet.shape.cols + col, scale * sum / 4);
      }
    }
  }
  return sheet;
}

}  // namespace

Case make_case(std::string name, std::string_view group, Stream stream) {
  const Shape shape = stream.values.shape;
  std::vector<double> parameters(kWindows);
  parameters[kSparePixels] = stream.spare_pixels;
  parameters[kFrameMemory] = static_cast<int>(stream.memory);
  parameters[kPasses] = stream.passes;
  for (const window::Window& window : stream.windows) parameters.insert(parameters.end(), {window.low, window.high});

  std::string description = fmt::format("{} of {}", counted(shape.rows, "frame"), counted(shape.cols, "pixel"));
  if (stream.memory == FrameMemory::kOrdinary) description += " in ordinary memory";
  if (stream.memory == FrameMemory::kPinned) description += " in the caller's own pinned memory";
  if (stream.spare_pixels > 0) description += ", with maxPixels " + grouped(shape.cols + stream.spare_pixels);
  return {std::move(name), group, std::move(description),
          Job{{{"h_in", Role::kInput, Memory::kHost, std::move(stream.values)},
               output_buffer("h_out", Memory::kHost, Scalar::kU8, {shape.rows, shape.cols, window::kWordBytes})},
              std::move(parameters)}};
}

window::Window window_of(const Case& test, size_t frame) {
  return {test.job.parameters.at(kWindows + 2 * frame), test.job.parameters.at(kWindows + 2 * frame + 1)};
}

Array frame_of(const Array& frames, size_t frame) {
  Array one(frames.scalar, {1, frames.shape.cols, frames.shape.channels});
  std::copy_n(&frames.bytes[frame * one.bytes.size()], one.bytes.size(), one.bytes.begin());
  return one;
}

Expected reference(const Case& test) {
  Expected expected(test.output().array);
  for (size_t frame = 0; frame < expected.best.shape.rows; ++frame) {
    const Expected one = window::expected_words(frame_of(test.array(0), frame), window_of(test, frame));
    set_frame(expected.best, frame, one.best);
    set_frame(expected.low, frame, one.low);
    set_frame(expected.high, frame, one.high);
  }
  return expected;
}

Case case_from_picture(const PictureInput& input) {
  constexpr size_t kTimedFrames = 250;  // Ten seconds of the camera.
  const auto frames = static_cast<size_t>(number_option(input, "--frames", {2, 25, true}, 4));
  Stream stream{.values = Array(Scalar::kU16, {frames, kFrameRows * kFrameCols}), .passes = kTimedFrames / frames};
  for (size_t frame = 0; frame < frames; ++frame) {
    const Array still = window::values_of(view_of(input.picture, frame / (frames - 1.0)));
    set_frame(stream.values, frame, still);
    stream.windows.push_back(window::window_round(still));
  }
  Case test = make_case("", group::kLarge, std::move(stream));
  test.canvas = {frames * kFrameRows, kFrameCols};
  return test;
}

Showing show(const PictureInput& input, const Compute& compute) {
  const Case test = case_from_picture(input);
  const Array words = compute(test);
  const Case one_frame{.canvas = {kFrameRows, kFrameCols}};
  return {.picture = contact_sheet(words, 1),
          .extras = {{"last_frame", window::draw_words(one_frame, frame_of(words, words.shape.rows - 1))}},
          .input = contact_sheet(test.array(0), input.picture.scalar == Scalar::kU16 ? 255.0 / 65535 : 1)};
}

}  // namespace lab::camera
