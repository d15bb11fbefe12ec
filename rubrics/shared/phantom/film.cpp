#include "rubrics/shared/phantom/film.h"

#include <cmath>

namespace lab::chest {
namespace {

double lattice(uint32_t seed, int x, int y) {
  uint32_t mixed = seed + static_cast<uint32_t>(x) * 0x9E3779B1U + static_cast<uint32_t>(y) * 0x85EBCA77U;
  mixed = (mixed ^ (mixed >> 16)) * 0x7FEB352DU;
  mixed = (mixed ^ (mixed >> 15)) * 0x846CA68BU;
  return (mixed ^ (mixed >> 16)) * 0x1p-31 - 1;
}

double mix(double from, double to, double t) { return from + (to - from) * t; }

}  // namespace

double mottle(uint32_t seed, double x, double y) {
  constexpr double kShift = 4096;  // Makes both positive, so that dropping the fraction is a floor.
  const int col = static_cast<int>(x + kShift);
  const int row = static_cast<int>(y + kShift);
  const double s = rise(x + kShift - col - 0.5, 0.5);
  const double t = rise(y + kShift - row - 0.5, 0.5);
  return mix(mix(lattice(seed, col, row), lattice(seed, col + 1, row), s),
             mix(lattice(seed, col, row + 1), lattice(seed, col + 1, row + 1), s), t);
}

std::vector<Knot> curve_through(const std::vector<Knot>& knots, int steps) {
  std::vector<Knot> curve;
  for (size_t i = 0; i + 1 < knots.size(); ++i) {
    for (int step = 0; step < steps; ++step) {
      const double t = static_cast<double>(step) / steps;
      const auto catmull_rom = [&](double Knot::*part) {
        const double from = knots[i].*part;
        const double to = knots[i + 1].*part;
        const double leaving = i > 0 ? (to - knots[i - 1].*part) / 2 : to - from;
        const double arriving = i + 2 < knots.size() ? (knots[i + 2].*part - from) / 2 : to - from;
        return mix(from, to, t * t * (3 - 2 * t)) + t * (1 - t) * ((1 - t) * leaving - t * arriving);
      };
      curve.push_back(
          {catmull_rom(&Knot::u), catmull_rom(&Knot::v), catmull_rom(&Knot::radius), catmull_rom(&Knot::density)});
    }
  }
  curve.push_back(knots.back());
  return curve;
}

void Film::add(Tube kind, const std::vector<Knot>& knots) {
  cover_.resize(values.size());
  const double blur = frame.sharpest();
  const std::vector<Knot> axis = curve_through(knots, knots.size() > 2 ? 5 : 1);
  std::vector<size_t> covered;
  for (size_t i = 0; i + 1 < axis.size(); ++i) {
    const Knot& a = axis[i];
    const Knot& b = axis[i + 1];
    const double du = b.u - a.u;
    const double dv = b.v - a.v;
    const double reach = std::max(a.radius, b.radius) + blur;
    const auto paint = [&](size_t index, double u, double v) {
      const double t = std::clamp(((u - a.u) * du + (v - a.v) * dv) / (du * du + dv * dv + 1e-12), 0.0, 1.0);
      const double off_u = u - a.u - t * du;
      const double off_v = v - a.v - t * dv;
      const double distance = std::sqrt(off_u * off_u + off_v * off_v);
      const double radius = mix(a.radius, b.radius, t);
      const auto depth = static_cast<float>(radius + blur - distance);
      if (depth <= cover_[index].depth) return;
      if (cover_[index].depth == 0) covered.push_back(index);
      const double shade = kind == Tube::kBone ? bone_profile(distance / radius) * rise(radius - distance, blur)
                                               : rise(depth - radius * 0.5 - blur, radius * 0.5 + blur);
      cover_[index] = {depth, static_cast<float>(shade * mix(a.density, b.density, t))};
    };
    within(std::min(a.u, b.u) - reach, std::max(a.u, b.u) + reach, std::min(a.v, b.v) - reach,
           std::max(a.v, b.v) + reach, paint);
  }
  for (const size_t index : covered) {
    values[index] += cover_[index].shade;
    cover_[index] = {};
  }
}

}  // namespace lab::chest
