#include "tools/pictures/still_life.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "tools/pictures/canvas.h"
#include "tools/pictures/ray_tracer.h"
#include "tools/pictures/sky.h"

namespace pictures {
namespace {

const Colour kIvory{0.86F, 0.82F, 0.72F};

Material plain(const Colour& colour, float gloss, Material::Kind kind = Material::Kind::kPainted) {
  return {[colour](const Vector&) { return colour; }, gloss, kind};
}

Colour marble_tiles(const Vector& point) {
  const float u = (point[0] + point[2]) * 0.8F;
  const float v = (point[0] - point[2]) * 0.8F;
  const bool dark = (cvFloor(u) + cvFloor(v)) % 2 != 0;
  const float vein = std::exp(-28 * std::abs(noise(u * 1.3F + std::floor(v) * 9, v * 2.1F + std::floor(u) * 5) - 0.5F));
  return dark ? mix({0.008F, 0.06F, 0.085F}, {0.1F, 0.24F, 0.26F}, vein * 0.6F)
              : mix({0.74F, 0.6F, 0.42F}, {0.4F, 0.24F, 0.14F}, vein * 0.55F);
}

/// A ball of `colour` on a plinth that names it in that colour.
void add_report_data(Scene& scene, const std::string& name, const Colour& colour, float x, float z,
                     float plinth_height) {
  constexpr float kTexelsPerUnit = 200;
  constexpr float kRadius = 0.72F;
  const Vector half_size(0.92F, plinth_height / 2, 0.6F);
  const cv::Mat1f ink = lettering(name, {400, 400}, 74);
  const auto label = [=](const Vector& point) {
    const bool front = point[2] < 1e-3F - half_size[2];
    if (!front) return kIvory;
    const float border = std::min(half_size[0] - std::abs(point[0]), half_size[1] - std::abs(point[1]));
    if (border > 0.035F && border < 0.06F) return colour;
    const int row = ink.rows / 2 - cvRound(point[1] * kTexelsPerUnit);
    const int col = ink.cols / 2 + cvRound(point[0] * kTexelsPerUnit);
    return mix(kIvory, colour * 0.8F, ink(row, col));
  };
  scene.boxes.push_back({{x, plinth_height / 2, z}, half_size, {label, 0.0F}});
  scene.balls.push_back({{x, plinth_height + kRadius, z}, kRadius, plain(colour, 0.07F)});
}

void add_marbles(Scene& scene) {
  constexpr int kCount = 13;
  constexpr float kRadius = 0.16F;
  for (int index = 0; index < kCount; ++index) {
    const float along = static_cast<float>(index) / (kCount - 1);
    const Colour colour = hue(along * 0.86F);
    const auto swirl = [=](const Vector& point) {
      const float wave =
          std::sin((point[1] * std::cos(along * 19) + point[0] * std::sin(along * 19)) * 34 + point[2] * 14);
      return mix(colour * 0.9F, kIvory, (wave - 0.72F) * 9);
    };
    const Vector centre(-2.85F + 4.7F * along, kRadius, -1.75F - 0.3F * std::sin(along * 5.2F - 0.6F));
    scene.balls.push_back({centre, kRadius, {swirl, 0.06F}});
  }
}

Colour beach_ball(const Vector& point) {
  const Vector axis = cv::normalize(Vector(0.45F, 0.6F, -0.66F));
  const Vector first = cv::normalize(axis.cross({0, 0, 1}));
  if (cv::normalize(point).dot(axis) > 0.97F) return kIvory;
  const float turns = std::atan2(point.dot(first), point.dot(axis.cross(first))) / static_cast<float>(CV_2PI) + 0.5F;
  const int panel = cvFloor(turns * 12);
  return panel % 2 == 0 ? kIvory : hue(static_cast<float>(panel / 2 % 3) * 0.36F + 0.14F) * 0.9F;
}

void add_title(cv::Mat3f& light) {
  const cv::Rect place(8, 8, 250, 34);
  const cv::Mat1f ink = lettering("CUDA IMAGE LAB", place.size(), 20);
  cv::Mat3f corner = light(place);
  corner.forEach([&](Colour& pixel, const int* at) { pixel = mix(pixel, {1.0F, 0.92F, 0.72F}, ink(at[0], at[1])); });
}

}  // namespace

cv::Mat3b paint_still_life() {
  Scene scene{.sky = sky,
              .towards_lamp = cv::normalize(Vector(-0.55F, 0.62F, -0.62F)),
              .lamp = {1.25F, 1.12F, 0.92F},
              .camera = {0, 2.15F, -9.2F},
              .focal_length = 610,
              .horizon_row = 104};
  scene.boxes.push_back({{0, -1, -6}, {90, 1, 40}, {marble_tiles, 0.1F}});
  add_report_data(scene, "RED", kRed, -2.45F, 0.1F, 0.72F);
  add_report_data(scene, "GREEN", kGreen, -0.42F, 0.55F, 1.15F);
  add_report_data(scene, "BLUE", kBlue, 1.6F, 0.3F, 0.85F);
  add_marbles(scene);
  scene.balls.push_back({{2.75F, 0.46F, -1.4F}, 0.46F, plain({0.95F, 1.0F, 1.0F}, 0.06F, Material::Kind::kGlass)});
  scene.balls.push_back({{-4.55F, 0.62F, 2.6F}, 0.62F, plain({1.0F, 0.72F, 0.25F}, 1, Material::Kind::kMetal)});
  scene.balls.push_back({{4.3F, 0.7F, 2.8F}, 0.7F, {beach_ball, 0.04F}});

  cv::Mat3f light = render(scene, 128);
  add_title(light);
  return develop(light);
}

}  // namespace pictures
