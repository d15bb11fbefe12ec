#include "tools/pictures/fireworks.h"

#include <cmath>
#include <opencv2/imgproc.hpp>
#include <string>

#include "tools/pictures/canvas.h"

namespace pictures {
namespace {

constexpr int kZoom = 3;  // Sparks are drawn this much larger and then shrunk, which smooths them.
const Colour kGold{1.0F, 0.55F, 0.12F};

void add_spark(cv::Mat3f& light, cv::Point2f place, const Colour& colour) {
  const cv::Point pixel = place * kZoom;
  if (cv::Rect({}, light.size()).contains(pixel)) light(pixel) += colour;
}

void add_rocket_trail(cv::Mat3f& light, cv::Point2f burst, cv::RNG& random) {
  const float drift = random.uniform(-45.0F, 45.0F);
  for (int spark = 0; spark < 1500; ++spark) {
    const float age = random.uniform(0.0F, 1.0F);
    const auto scatter = static_cast<float>(random.gaussian(0.2 + 1.6 * age));
    add_spark(light, {burst.x + drift * age * age + scatter, std::lerp(burst.y, float{kHeight}, age)}, kGold * 0.12F);
  }
}

/// Stars fly out on a sphere, slowed by the air and pulled down, and change from `inner` to `outer` as they burn.
void add_burst(cv::Mat3f& light, cv::Point2f centre, float radius, const Colour& inner, const Colour& outer,
               cv::RNG& random) {
  constexpr int kSteps = 260;
  add_rocket_trail(light, centre, random);
  for (int star = 0; star < cvRound(radius * 1.7F); ++star) {
    const float depth = random.uniform(-1.0F, 1.0F);
    const float angle = static_cast<float>(star) * 2.39996F;  // The golden angle spreads the stars evenly.
    const cv::Point2f reach = cv::Point2f(std::cos(angle), std::sin(angle)) * radius * std::sqrt(1 - depth * depth);
    for (int step = 20; step <= kSteps; ++step) {
      const float age = static_cast<float>(step) / kSteps;
      const cv::Point2f place = centre + reach * age * (1.7F - 0.7F * age) + cv::Point2f(0, 0.2F * radius * age * age);
      const Colour colour = step == kSteps ? (outer + Colour::all(0.4F)) * 9 : mix(inner, outer, age * 2 - 0.4F);
      add_spark(light, place, colour * (age * age * radius / 75));
    }
  }
}

void add_sign(cv::Mat3f& light, const std::string& text, const cv::Rect& place, int height, const Colour& colour) {
  const cv::Mat1f ink = lettering(text, place.size(), height);
  cv::Mat3f area = light(place);
  area.forEach([&](Colour& pixel, const int* at) { pixel += colour * ink(at[0], at[1]); });
}

}  // namespace

cv::Mat3b paint_fireworks() {
  cv::RNG random(2024);
  cv::Mat3f large(kHeight * kZoom, kWidth * kZoom, Colour());
  add_burst(large, {335, 62}, 66, kGold, {1.0F, 0.03F, 0.02F}, random);
  add_burst(large, {470, 70}, 82, {0.2F, 0.9F, 1.0F}, {0.04F, 0.15F, 1.4F}, random);
  add_burst(large, {62, 96}, 62, {0.9F, 0.9F, 0.1F}, {0.03F, 0.8F, 0.06F}, random);
  add_burst(large, {178, 82}, 44, {1.0F, 0.6F, 0.7F}, {0.9F, 0.05F, 0.9F}, random);
  add_burst(large, {262, 168}, 52, {1.0F, 0.9F, 0.7F}, kGold, random);
  add_burst(large, {410, 186}, 38, {0.7F, 0.3F, 1.0F}, {0.05F, 0.8F, 0.7F}, random);
  add_burst(large, {128, 196}, 30, {1.0F, 0.9F, 0.7F}, {1.0F, 0.15F, 0.02F}, random);

  cv::Mat3f light;
  cv::resize(large, light, {kWidth, kHeight}, 0, 0, cv::INTER_AREA);
  add_sign(light, "RED", {20, 278, 70, 30}, 17, {1.0F, 0.01F, 0.01F});
  add_sign(light, "GREEN", {90, 278, 100, 30}, 17, {0.01F, 0.9F, 0.02F});
  add_sign(light, "BLUE", {190, 278, 80, 30}, 17, {0.02F, 0.08F, 1.0F});

  cv::Mat3f glow;
  cv::GaussianBlur(light, glow, {}, 5);
  cv::scaleAdd(glow, 0.12, light, light);
  return develop(light);
}

}  // namespace pictures
