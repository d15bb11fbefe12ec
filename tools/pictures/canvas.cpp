#include "tools/pictures/canvas.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <opencv2/imgproc.hpp>

namespace pictures {
namespace {

float lattice_value(int x, int y) {
  std::uint32_t bits = static_cast<std::uint32_t>(x) * 0x9E3779B1U ^ static_cast<std::uint32_t>(y) * 0x85EBCA77U;
  bits = (bits ^ bits >> 15U) * 0x2C1B3C6DU;
  bits = (bits ^ bits >> 12U) * 0x297A2D39U;
  return static_cast<float>(bits >> 8U) * 0x1p-24F;
}

float ease(float t) { return t * t * (3 - 2 * t); }

float octave(float x, float y) {
  const int col = cvFloor(x);
  const int row = cvFloor(y);
  const float across = ease(x - static_cast<float>(col));
  return std::lerp(std::lerp(lattice_value(col, row), lattice_value(col + 1, row), across),
                   std::lerp(lattice_value(col, row + 1), lattice_value(col + 1, row + 1), across),
                   ease(y - static_cast<float>(row)));
}

}  // namespace

Colour mix(const Colour& from, const Colour& to, float amount) {
  return from + (to - from) * std::clamp(amount, 0.0F, 1.0F);
}

Colour hue(float turns) {
  const auto channel = [turns](float offset) {
    const float phase = turns + offset - std::floor(turns + offset);
    const float level = std::clamp(std::abs(6 * phase - 3) - 1, 0.0F, 1.0F);
    return level * level;
  };
  return {channel(0), channel(2.0F / 3), channel(1.0F / 3)};
}

float noise(float x, float y) {
  float sum = 0;
  float scale = 1;
  for (int level = 0; level < 5; ++level, scale *= 2) sum += octave(x * scale, y * scale) / (2 * scale);
  return sum;
}

cv::Mat1f lettering(const std::string& text, cv::Size size, int letter_height) {
  // OpenCV's fonts are strokes: drawn large and shrunk, they come out smooth.
  constexpr int kZoom = 4;
  constexpr int kFont = cv::FONT_HERSHEY_SIMPLEX;
  const int height = letter_height * kZoom;
  const int stroke = height / 5;
  const double scale = cv::getFontScaleFromHeight(kFont, height, stroke);
  const cv::Size extent = cv::getTextSize(text, kFont, scale, stroke, nullptr);
  cv::Mat1b large(size * kZoom, 0);
  const cv::Point origin((large.cols - extent.width + stroke) / 2, (large.rows + extent.height - stroke / 2) / 2);
  cv::putText(large, text, origin, kFont, scale, 255, stroke);

  cv::Mat1f ink;
  large.convertTo(ink, CV_32F, 1.0 / 255);
  cv::resize(ink, ink, size, 0, 0, cv::INTER_AREA);
  return ink;
}

cv::Mat3b develop(const cv::Mat3f& light) {
  cv::Mat encoded;
  cv::pow(cv::max(light.reshape(1), 0), 1 / 2.2, encoded);
  cv::Mat3b picture;
  encoded.reshape(3).convertTo(picture, CV_8U, 255);
  cv::cvtColor(picture, picture, cv::COLOR_RGB2BGR);
  return picture;
}

}  // namespace pictures
