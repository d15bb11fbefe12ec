#include "rubrics/shared/phantom/phantom.h"

#include <cmath>

#include "rubrics/shared/phantom/anatomy.h"

namespace lab {
namespace {

using chest::Film;
using chest::Frame;
using chest::Knot;

/// The part of a clavicle that lies over the lung, in half-widths from the midline.
constexpr double kInnerU = 0.2;
constexpr double kOuterU = 0.66;

Frame place_chest(Random& random, size_t rows, size_t cols) {
  const double half_width = random.real(0.345, 0.4);
  const double tall = std::min<double>(cols, rows / 0.92);
  return {.rows = rows,
          .cols = cols,
          .midline = (cols - 1) / 2.0 + cols * random.real(-0.025, 0.025),
          .apex = tall * random.real(0.08, 0.14),
          .across = half_width * cols,
          .down = half_width * tall};
}

/// A lazy S: thick and level at the breastbone, steepest over the lung, level again at the shoulder.
Clavicle shape_clavicle(Random& random, const Frame& frame, double side, double level, double slope, double girth) {
  level += random.real(-0.015, 0.015);
  slope += random.real(-0.04, 0.04);
  const double bow = random.real(0, 0.014);
  const auto knot = [&](double u, double lift, double radius) { return Knot{u, level - lift, radius * girth}; };
  const std::vector<Knot> knots = {knot(0.15, -0.25 * slope - bow, 0.074),   knot(0.32, -0.12 * slope, 0.06),
                                   knot(0.49, 0.05 * slope + bow / 2, 0.05), knot(0.66, 0.23 * slope, 0.044),
                                   knot(0.83, 0.39 * slope, 0.041),          knot(1, 0.47 * slope, 0.042),
                                   knot(1.17, 0.46 * slope, 0.038)};
  Clavicle bone;
  for (const Knot& point : chest::curve_through(knots, 24)) {
    bone.outline.push_back({frame.x(side * point.u), frame.y(point.v - point.radius), frame.y(point.v + point.radius)});
  }
  if (side < 0) std::reverse(bone.outline.begin(), bone.outline.end());
  bone.first = frame.x(side < 0 ? -kOuterU : kInnerU);
  bone.last = frame.x(side < 0 ? -kInnerU : kOuterU);
  return bone;
}

void paint_clavicle(const Clavicle& bone, double density, Film& film) {
  constexpr double kEnd = 0.045;  // The length of each rounded end.
  const Frame& frame = film.frame;
  const double left = frame.u(bone.outline.front().x);
  const double right = frame.u(bone.outline.back().x);
  film.within(left - 2 * kEnd, right + 2 * kEnd, -0.4, 0.6, [&](size_t index, double u, double v) {
    const Crossing crossing = bone.at(frame.x(u));
    const double radius = (crossing.lower - crossing.upper) / 2 / frame.down;
    const double athwart = (v - frame.v(crossing.upper) - radius) / radius;
    const double beyond = std::max({left - u, u - right, 0.0}) / kEnd;
    const double offset = std::sqrt(athwart * athwart + beyond * beyond);
    const double spongy = 0.55 + 0.45 * chest::rise(std::abs(u) - 0.17, 0.1);  // The inner end is less dense.
    film.values[index] += static_cast<float>(density * spongy * chest::bone_profile(offset) *
                                             chest::rise((1 - offset) * radius, 1.3 * frame.sharpest()));
  });
}

Phantom::Nodule paint_nodule(Random& random, const Phantom& phantom, Film& film) {
  const Frame& frame = film.frame;
  const Clavicle& bone = phantom.clavicles.at(random.between(0, 1));
  const Crossing crossing = bone.at(std::lerp(bone.first, bone.last, random.real(0.4, 0.6)));
  const double sigma = random.real(0.02, 0.026);
  const Phantom::Nodule nodule{crossing.x, std::lerp(crossing.upper, crossing.lower, random.real(0.4, 0.6)),
                               sigma * frame.across, random.real(0.12, 0.16)};
  film.within(-1, 1, -0.2, 0.6, [&](size_t index, double u, double v) {
    const double away = std::hypot(frame.x(u) - nodule.x, frame.y(v) - nodule.y) / nodule.sigma;
    if (away < 5) film.values[index] += static_cast<float>(nodule.height * std::exp(-away * away / 2));
  });
  return nodule;
}

}  // namespace

Crossing Clavicle::at(double x) const {
  const auto next = std::partition_point(outline.begin() + 1, outline.end() - 1,
                                         [&](const Crossing& crossing) { return crossing.x < x; });
  const Crossing& before = *(next - 1);
  const double t = std::clamp((x - before.x) / (next->x - before.x), 0.0, 1.0);
  return {x, std::lerp(before.upper, next->upper, t), std::lerp(before.lower, next->lower, t)};
}

Array Clavicle::borders(double from, double to, size_t points) const {
  Array array(Scalar::kF32, {2, points, 2});
  for (size_t i = 0; i < points; ++i) {
    const Crossing crossing = at(std::lerp(from, to, i / std::max(points - 1.0, 1.0)));
    array.set(2 * i, crossing.x);
    array.set(2 * i + 1, crossing.upper);
    array.set(2 * (points + i), crossing.x);
    array.set(2 * (points + i) + 1, crossing.lower);
  }
  return array;
}

Phantom make_phantom(Random& random, size_t rows, size_t cols) {
  const Frame frame = place_chest(random, rows, cols);
  const double height = random.real(1.45, 1.85);
  chest::Anatomy anatomy = chest::paint_anatomy(random, frame, height);

  Phantom phantom;
  phantom.midline = frame.midline;
  phantom.apex = frame.apex;
  phantom.base = frame.y(height);
  phantom.half_width = frame.across;

  const double level = random.real(0.17, 0.25);
  const double slope = random.real(0.27, 0.48);
  const double girth = random.real(0.92, 1.1);
  const double density = random.real(0.115, 0.145);
  Film bones(frame);
  for (size_t side = 0; side < 2; ++side) {
    phantom.clavicles.at(side) = shape_clavicle(random, frame, side == 0 ? -1 : 1, level, slope, girth);
    paint_clavicle(phantom.clavicles.at(side), density, bones);
  }
  phantom.nodule = paint_nodule(random, phantom, anatomy.film);

  phantom.picture = phantom.bone_free = Array(Scalar::kF32, {rows, cols});
  phantom.lungs = Array(Scalar::kU8, {rows, cols});
  Random grain(random.between(0, UINT32_MAX));
  for (size_t i = 0; i < rows * cols; ++i) {
    // Fewer rays get through where the picture is bright, so it is noisier there.
    const double clean = anatomy.film.values[i];
    const double noise = grain.real(-1, 1);
    const double value = std::clamp(1.1 * clean + (noise + grain.real(-1, 1)) * (0.01 + 0.018 * clean), 0.0, 1.0);
    phantom.bone_free.set(i, value);
    phantom.picture.set(i, std::min(value + bones.values[i], 1.0));
    phantom.lungs.set(i, anatomy.lungs[i] ? 255 : 0);
  }
  return phantom;
}

Phantom course_phantom() {
  Random random(2);
  return make_phantom(random, 500, 512);
}

}  // namespace lab
