// A path tracer for balls and boxes under a sky and one lamp.
#pragma once

#include <functional>
#include <vector>

#include "tools/pictures/canvas.h"

namespace pictures {

using Vector = cv::Vec3f;

struct Material {
  /// The colour at a point, given relative to the centre of the shape.
  std::function<Colour(const Vector&)> paint;
  /// The share of light that is mirrored when the surface is seen head-on.
  float gloss = 0.04F;
  enum class Kind { kPainted, kMetal, kGlass } kind = Kind::kPainted;
};

struct Ball {
  Vector centre;
  float radius;
  Material material;
};

struct Box {
  Vector centre;
  Vector half_size;
  Material material;
};

struct Scene {
  std::vector<Ball> balls;
  std::vector<Box> boxes;
  std::function<Colour(const Vector&)> sky;
  Vector towards_lamp;
  Colour lamp;
  /// The camera looks along +z, with y up.
  Vector camera;
  /// In pixels: the focal length, and the row in which the horizon lies.
  float focal_length;
  float horizon_row;
};

/// The light that reaches each pixel. The same scene always gives the same picture.
cv::Mat3f render(const Scene& scene, int paths_per_pixel);

}  // namespace pictures
