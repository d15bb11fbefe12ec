// What both pictures share: colours, lettering, noise and the step from light to bytes.
#pragma once

#include <opencv2/core.hpp>
#include <string>

namespace pictures {

/// Linear light, in the order red, green, blue.
using Colour = cv::Vec3f;

// Both are prime, so that no block size divides the picture and a missing edge guard always shows.
inline constexpr int kWidth = 557;
inline constexpr int kHeight = 313;

inline const Colour kRed{0.85F, 0.008F, 0.008F};
inline const Colour kGreen{0.008F, 0.5F, 0.02F};
inline const Colour kBlue{0.008F, 0.04F, 0.9F};

/// `from` at 0 and `to` at 1. Amounts beyond those are clamped.
Colour mix(const Colour& from, const Colour& to, float amount);

/// The fully saturated colour at `turns` round the colour wheel, starting from red.
Colour hue(float turns);

/// Smooth noise with detail at several scales, between 0 and 1.
float noise(float x, float y);

/// How much ink covers each pixel, from 0 to 1, when `text` is centred in a picture of `size`.
cv::Mat1f lettering(const std::string& text, cv::Size size, int letter_height);

/// The 8-bit BGR picture that a screen shows for `light`.
cv::Mat3b develop(const cv::Mat3f& light);

}  // namespace pictures
