#include "tools/pictures/sky.h"

#include <cmath>

namespace pictures {
namespace {

Colour clear_air(float height, float from_sun) {
  const Colour low = mix({1.1F, 0.5F, 0.07F}, {0.75F, 0.13F, 0.16F}, height / 0.11F + from_sun * 0.5F);
  const Colour middle = mix(low, {0.13F, 0.06F, 0.36F}, (height - 0.07F) / 0.08F);
  const Colour high = mix(middle, {0.02F, 0.04F, 0.22F}, (height - 0.13F) / 0.08F);
  const Colour overhead = mix(high, {0.2F, 0.33F, 0.7F}, (height - 0.3F) / 0.4F);
  return overhead + Colour(1.0F, 0.5F, 0.1F) * std::exp(-from_sun * 14);
}

}  // namespace

Colour sky(const cv::Vec3f& direction) {
  const float bearing = std::atan2(direction[0], direction[2]);
  const float height = direction[1];
  const float from_sun = std::hypot(bearing - 0.335F, height - 0.082F);

  Colour colour = mix({3.0F, 2.4F, 1.2F}, clear_air(height, from_sun), (from_sun - 0.021F) / 0.003F);
  const float cloud = noise(bearing * 7 + 40, height * 46 + bearing * 5);
  const Colour cloud_colour = mix({1.1F, 0.48F, 0.2F}, {0.26F, 0.1F, 0.3F}, (height - 0.08F) / 0.17F);
  colour = mix(colour, cloud_colour, (cloud - 0.52F) * 4);

  // Far to near: each range is lower and darker, with haze in its valleys.
  for (const float range : {0.0F, 1.0F, 2.0F}) {
    const float ridge =
        0.02F - 0.026F * range + (0.1F - 0.01F * range) * noise(bearing * (9 + 2 * range), 7 * range + 3);
    if (height > ridge) continue;
    const Colour rock = mix({0.26F, 0.07F, 0.2F}, {0.012F, 0.02F, 0.07F}, std::sqrt(range / 2));
    colour = mix(rock, {0.6F, 0.2F, 0.22F}, (ridge - height) * 5 / (1 + 3 * range) + 0.4F * std::exp(-from_sun * 14));
  }
  return colour;
}

}  // namespace pictures
