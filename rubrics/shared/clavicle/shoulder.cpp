#include "rubrics/shared/clavicle/shoulder.h"

#include <cmath>
#include <numbers>

#include "grader/support/picture/picture.h"
#include "rubrics/shared/filters/showing.h"

namespace lab::bones {
namespace {

using filters::make_plane;
using namespace shoulder;

struct Frame {
  double midline = 0;
  double apex = 0;
  double half_width = 0;

  [[nodiscard]] double x(int side, double col) const {
    return midline + (side == 0 ? -1 : 1) * (kInner + col * kPixel) * half_width;
  }
  [[nodiscard]] double y(double row) const { return apex + (kTop + row * kPixel) * half_width; }
  [[nodiscard]] double row(double y) const { return ((y - apex) / half_width - kTop) / kPixel; }
};

Frame frame_of(const Phantom& phantom) { return {phantom.midline, phantom.apex, phantom.half_width}; }

double sample(const Plane& plane, double x, double y) {
  const int col = static_cast<int>(std::floor(x));
  const int row = static_cast<int>(std::floor(y));
  const auto in_row = [&](int r) { return std::lerp(plane.clamped(r, col), plane.clamped(r, col + 1), x - col); };
  return std::lerp(in_row(row), in_row(row + 1), y - row);
}

Shoulder cut(const Plane& picture, const Frame& frame, int side) {
  const Plane raw =
      make_plane(kRows, kCols, [&](int row, int col) { return sample(picture, frame.x(side, col), frame.y(row)); });
  constexpr int kWindow = 2 * kBackgroundReach + 1;
  const Plane background = correlate(raw, {kWindow, 1, std::vector(kWindow, 1.0 / kWindow)});
  const auto detail = [&](int row, int col) { return raw.at(row, col) - background.at(row, col); };
  const Plane steps =
      make_plane(kRows - 2, kCols, [&](int row, int col) { return std::abs(detail(row + 2, col) - detail(row, col)); });
  const double gain = kContrast / std::max<double>(sum_of(steps) / steps.values.size(), kLeastContrast);
  const Plane patch =
      make_plane(kRows, kCols, [&](int row, int col) { return std::clamp(0.5 + gain * detail(row, col), 0.0, 1.0); });
  return {patch, edge_map(patch, kSlope, kKnee)};
}

}  // namespace

std::array<Shoulder, 2> shoulders_of(const Array& picture) {
  // Sampling a larger picture at the patch's few points would keep all of its noise.
  constexpr size_t kMostCols = 512;
  const Shape& shape = picture.shape;
  const size_t cols = std::min(shape.cols, kMostCols);
  const Plane grey = filters::grey_of(resized(picture, std::max<size_t>(shape.rows * cols / shape.cols, 1), cols));
  const Frame usual{(grey.cols - 1) / 2.0, 0.11 * grey.cols, 0.37 * grey.cols};
  return {cut(grey, usual, 0), cut(grey, usual, 1)};
}

Shoulder shoulder_of(const Phantom& phantom, int side) {
  return cut(filters::plane_of(phantom.picture), frame_of(phantom), side);
}

Plane true_snake(const Phantom& phantom, int side) {
  const Frame frame = frame_of(phantom);
  return make_plane(2, kPoints, [&](int border, int point) {
    const Crossing crossing = phantom.clavicles.at(side).at(frame.x(side, point * kSpacing));
    return frame.row(border == 0 ? crossing.upper : crossing.lower);
  });
}

Axis main_axis(const Plane& sinogram, const std::vector<Band>& bands) {
  int best = kSteepest;
  for (int row = kSteepest; row < kSteepest + kCandidates; ++row) {
    if (score_of(sinogram, row, bands[row]) > score_of(sinogram, best, bands[best])) best = row;
  }
  return {best, bands[best]};
}

Plane snake_on(const Axis& axis, double taper) {
  const double angle = degrees_of(axis.row, kAngles) * std::numbers::pi / 180;
  return make_plane(2, kPoints, [&](int border, int point) {
    const double from_centre = point * kSpacing - (kCols - 1) / 2.0;
    const double offset = (border == 0 ? axis.band.upper : axis.band.lower) - (kBins - 1) / 2.0;
    const double ray = (kRows - 1) / 2.0 + (offset + from_centre * std::sin(angle)) / std::cos(angle);
    return std::clamp<double>(ray + (0.5 - border) * taper * from_centre, -kMaxWidth, kRows + kMaxWidth);
  });
}

Plane first_snake(const Plane& edges) {
  const Plane sinogram = radon(edges, kAngles, kBins).sums;
  std::vector<Band> bands(kAngles);
  for (int row = 0; row < kAngles; ++row) bands[row] = best_band(sinogram, row, kMinWidth, kMaxWidth);
  return snake_on(main_axis(sinogram, bands), kTaper);
}

Array drawn_patch(const Plane& patch, const std::vector<Overlay>& overlays) {
  const auto in_patch = [](int place) { return (place + 0.5) / kZoom - 0.5; };
  std::vector<Plane> channels(3, make_plane(kZoom * patch.rows, kZoom * patch.cols,
                                            [&](int row, int col) { return patch.at(row / kZoom, col / kZoom); }));
  for (const auto& [snake, colour] : overlays) {
    for (int line = 0; line < snake.rows; ++line) {
      for (int col = 0; col < channels[0].cols; ++col) {
        const double y = sample(snake, in_patch(col) / kSpacing, line);
        for (int row = 0; row < channels[0].rows; ++row) {
          const double cover = std::min(1.5 - kZoom * std::abs(in_patch(row) - y), 1.0);
          for (size_t c = 0; c < 3 && cover > 0; ++c) {  // Never true of a wrong answer's NaN.
            channels[c].at(row, col) = std::lerp(channels[c].at(row, col), colour.at(c), cover);
          }
        }
      }
    }
  }
  return filters::drawn(channels);
}

Plane around_grey(Plane plane, double largest) {
  for (double& value : plane.values) value = 0.5 + value / (2 * largest);
  return plane;
}

Array beside(const Array& left, const Array& right) {
  const Shape& shape = left.shape;
  const size_t width = shape.cols * shape.channels;
  Array both(Scalar::kU8, {shape.rows, 2 * shape.cols, shape.channels});
  for (size_t row = 0; row < shape.rows; ++row) {
    std::copy_n(&left.bytes[row * width], width, &both.bytes[2 * row * width]);
    std::copy_n(&right.bytes[row * width], width, &both.bytes[(2 * row + 1) * width]);
  }
  return both;
}

Array above(const Array& top, const Array& bottom) {
  Array both = top;
  both.shape.rows += bottom.shape.rows;
  both.bytes.insert(both.bytes.end(), bottom.bytes.begin(), bottom.bytes.end());
  return both;
}

}  // namespace lab::bones
