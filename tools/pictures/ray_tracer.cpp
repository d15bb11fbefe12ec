#include "tools/pictures/ray_tracer.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pictures {
namespace {

constexpr float kNear = 1e-3F;  // A bounced ray must not hit the surface that it starts from.
constexpr float kLampSpread = 0.09F;
constexpr float kGlassIndex = 1.5F;
constexpr int kMaxBounces = 7;

struct Ray {
  Vector origin;
  Vector direction;
};

struct Hit {
  float distance = std::numeric_limits<float>::infinity();
  Vector centre;
  Vector normal;
  const Material* material = nullptr;
};

Vector unit(const Vector& vector) { return vector / std::sqrt(vector.dot(vector)); }

Vector random_direction(cv::RNG& random) {
  const float z = random.uniform(-1.0F, 1.0F);
  const float angle = random.uniform(0.0F, static_cast<float>(CV_2PI));
  const float radius = std::sqrt(1 - z * z);
  return {radius * std::cos(angle), radius * std::sin(angle), z};
}

void intersect(const Ray& ray, const Ball& ball, Hit& nearest) {
  const Vector offset = ball.centre - ray.origin;
  const float along = offset.dot(ray.direction);
  const float half_chord_squared = ball.radius * ball.radius - offset.dot(offset) + along * along;
  if (half_chord_squared < 0) return;
  const float half_chord = std::sqrt(half_chord_squared);
  const float distance = along - half_chord > kNear ? along - half_chord : along + half_chord;
  if (distance < kNear || distance > nearest.distance) return;
  nearest = {distance, ball.centre, unit(ray.direction * distance - offset), &ball.material};
}

void intersect(const Ray& ray, const Box& box, Hit& nearest) {
  float entry = kNear;
  float exit = nearest.distance;
  int face = -1;
  for (int axis = 0; axis < 3; ++axis) {
    const float middle = (box.centre[axis] - ray.origin[axis]) / ray.direction[axis];
    const float half = box.half_size[axis] / std::abs(ray.direction[axis]);
    if (middle - half > entry) {
      entry = middle - half;
      face = axis;
    }
    exit = std::min(exit, middle + half);
  }
  if (face < 0 || entry > exit) return;
  nearest = {entry, box.centre, {}, &box.material};
  nearest.normal[face] = ray.direction[face] > 0 ? -1 : 1;
}

Hit first_hit(const Scene& scene, const Ray& ray) {
  Hit nearest;
  for (const Ball& ball : scene.balls) intersect(ray, ball, nearest);
  for (const Box& box : scene.boxes) intersect(ray, box, nearest);
  return nearest;
}

/// Snell's law. Balls never trap a ray that came from outside, so there is no total reflection to handle.
Vector refract(const Vector& direction, const Vector& normal) {
  const bool entering = direction.dot(normal) < 0;
  const Vector facing = entering ? normal : -normal;
  const float ratio = entering ? 1 / kGlassIndex : kGlassIndex;
  const float cosine = -direction.dot(facing);
  const float refracted = std::sqrt(std::max(0.0F, 1 - ratio * ratio * (1 - cosine * cosine)));
  return unit(direction * ratio + facing * (ratio * cosine - refracted));
}

/// The share of the lamp's light that a matt surface at `point` scatters.
float lamp_share(const Scene& scene, const Vector& point, const Vector& normal, cv::RNG& random) {
  const Vector direction = unit(scene.towards_lamp + random_direction(random) * kLampSpread);
  const Material* blocker = first_hit(scene, {point, direction}).material;
  const float through = blocker == nullptr ? 1.0F : blocker->kind == Material::Kind::kGlass ? 0.6F : 0.0F;
  return through * std::max(0.0F, normal.dot(direction));
}

Colour trace(const Scene& scene, const Ray& ray, int bounces_left, cv::RNG& random) {
  const Hit hit = first_hit(scene, ray);
  if (hit.material == nullptr) return scene.sky(ray.direction);
  if (bounces_left <= 0) return {};

  const Material& material = *hit.material;
  const Vector point = ray.origin + ray.direction * hit.distance;
  const Colour paint = material.paint(point - hit.centre);
  const float cosine = ray.direction.dot(hit.normal);
  const Vector mirrored = ray.direction - hit.normal * (2 * cosine);
  const Colour highlight = scene.lamp * 2 * std::pow(std::max(0.0F, mirrored.dot(scene.towards_lamp)), 120.0F);
  const Colour reflection = trace(scene, {point, mirrored}, bounces_left - 3, random) + highlight;
  if (material.kind == Material::Kind::kMetal) return paint.mul(reflection + scene.lamp * 0.04F);

  Colour body;
  if (material.kind == Material::Kind::kGlass) {
    body = trace(scene, {point, refract(ray.direction, hit.normal)}, bounces_left - 1, random);
  } else {
    const Vector scattered = unit(hit.normal * 1.001F + random_direction(random));
    body = scene.lamp * lamp_share(scene, point, hit.normal, random) +
           trace(scene, {point, scattered}, bounces_left - 6, random);
  }
  // Schlick's approximation: every surface turns into a mirror at a grazing angle.
  const float mirrored_share = std::lerp(material.gloss, 1.0F, std::pow(1 - std::abs(cosine), 5.0F));
  return mix(paint.mul(body), reflection, mirrored_share);
}

}  // namespace

cv::Mat3f render(const Scene& scene, int paths_per_pixel) {
  cv::Mat3f light(kHeight, kWidth, Colour());
  light.forEach([&](Colour& pixel, const int* position) {
    const int row = position[0];
    const int col = position[1];
    cv::RNG random(0x9E3779B97F4A7C15U * static_cast<unsigned>(1 + row * kWidth + col));
    for (int path = 0; path < paths_per_pixel; ++path) {
      const float x = static_cast<float>(col) + random.uniform(0.0F, 1.0F) - kWidth / 2.0F;
      const float y = scene.horizon_row - static_cast<float>(row) - random.uniform(0.0F, 1.0F);
      const Colour arriving = trace(scene, {scene.camera, unit({x, y, scene.focal_length})}, kMaxBounces, random);
      // Clipping each path, not their sum, keeps the edges of bright things smooth.
      for (int channel = 0; channel < 3; ++channel) pixel[channel] += std::min(arriving[channel], 1.2F);
    }
    pixel /= paths_per_pixel;
  });
  return light;
}

}  // namespace pictures
