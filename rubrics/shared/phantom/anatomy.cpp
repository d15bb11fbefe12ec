#include "rubrics/shared/phantom/anatomy.h"

#include <cmath>

namespace lab::chest {
namespace {

/// Seen from the front, each half of the rib cage is a superellipse of this power, whose tip lies at kApexU.
constexpr double kPower = 2.3;
constexpr double kApexU = 0.3;

double square(double value) { return value * value; }

/// The lesser of two distances, with the corner between their borders filled in.
double blend(double a, double b) {
  constexpr double kReach = 0.25;
  return std::min(a, b) - square(std::max(kReach - std::abs(a - b), 0.0)) / (4 * kReach);
}

/// What differs from one patient to the next, in half-widths.
struct Build {
  double height;
  double left_dome;  ///< How far the diaphragm rises above the base, on the picture's left.
  double right_dome;
  double heart;  ///< Its longer radius.
  double flesh;  ///< Outside the ribs.
  double darkness;
  uint32_t seed;

  /// The u of the lung's outer edge.
  [[nodiscard]] double wall(double v) const {
    const double up = std::clamp(1 - v / height, 0.0, 1.0);
    return kApexU + (1 - kApexU) * std::pow(1 - std::pow(up, kPower), 1 / kPower);
  }

  // Each of these is roughly a distance, positive on the lung's side of a border.
  [[nodiscard]] double inside_cage(double u, double v) const {
    const double out = std::abs(u) - kApexU;
    const double span = out > 0 ? 1 - kApexU : 0.24;
    const double a = std::abs(out) / span + 1e-6;
    const double b = std::max(1 - v / height, 1e-6);
    const double sum_a = std::pow(a, kPower);
    const double sum_b = std::pow(b, kPower);
    const double radius = std::pow(sum_a + sum_b, 1 / kPower);
    const double slope = std::sqrt(square(sum_a / a / span) + square(sum_b / b / height)) * radius / (sum_a + sum_b);
    return (1 - radius) / slope;
  }
  [[nodiscard]] double above_diaphragm(double u, double v) const {
    const double out = (std::abs(u) - 0.45) / 0.55;
    const double fall = out > 0 ? square(out) * (0.6 + 0.4 * square(out)) : 0.6 * square(out);
    return (height - (u < 0 ? left_dome : right_dome) * (1 - fall) - (u < 0 ? 0.06 : 0) - v) /
           std::sqrt(1 + square(std::max(out, 0.0)));
  }
  [[nodiscard]] double outside_heart(double u, double v) const {
    const double du = u - 0.36 * heart;
    const double dv = v - (height - right_dome - 0.13);
    const double along = (0.8 * du + 0.6 * dv) / heart;
    const double athwart = (0.8 * dv - 0.6 * du) / (0.78 * heart);
    return (std::sqrt(square(along) + square(athwart)) - 1) * 0.85 * heart;
  }
  [[nodiscard]] double outside_vessels(double u, double v) const {
    const double aortic_arch = std::sqrt(square(u - 0.11) + square(v - 0.3 * height)) - 0.115;
    return std::min(std::abs(u - 0.01) - 0.115 - 0.07 * std::min(v, 1.2), aortic_arch);
  }
};

/// How much flesh the rays cross, from 0 in the air to 1 in the trunk.
double body(const Build& build, double u, double v) {
  const double out = std::abs(u);
  const double neck = rise(0.4 - out, 0.16);
  const double shoulders = rise(v + 0.27 - 0.2 * out, 0.2) * rise(v + 0.34 - 0.17 * out, 0.03);
  const double trunk = rise(1.1 + build.flesh + 0.5 * rise(0.65 - v, 0.45) - out, 0.17);
  const double arm = 0.55 * rise(out - 1.08 - 0.17 * v, 0.1);
  return 1 - (1 - 0.75 * neck) * (1 - shoulders * (1 - (1 - trunk) * (1 - arm)));
}

/// Paints flesh, lungs, heart and belly, and returns how much air each pixel sees in the lungs.
std::vector<float> paint_soft_tissue(const Build& build, Anatomy& anatomy) {
  Film& film = anatomy.film;
  std::vector<float> air(film.values.size());
  const double blur = film.frame.sharpest() + 0.008;
  film.within(-1e3, 1e3, -1e3, 1e3, [&](size_t index, double u, double v) {
    const double cage = std::abs(u) < 1.3 ? build.inside_cage(u, v) : -1;
    const double dome = build.above_diaphragm(u, v);
    const double vessels = build.outside_vessels(u, v);
    const double heart = blend(build.outside_heart(u, v), vessels + 0.06);
    anatomy.lungs[index] = std::min({cage, dome, heart, vessels}) > 0;

    // Each organ is round, so its shadow has a sharp edge and then deepens.
    const auto open = [&](double distance, double sharp) {
      return sharp * rise(distance, blur) + (1 - sharp) * rise(distance + 0.07, 0.09);
    };
    const double thickness = 0.35 * rise(cage, blur) + 0.65 * rise(cage - 0.08, 0.17);
    air[index] = static_cast<float>(thickness * open(dome, 0.7) * (0.12 + 0.88 * open(heart, 0.65)) *
                                    open(vessels, 0.55) * (0.68 + 0.32 * rise(v - 0.25, 0.4)));
    const double flesh = 0.36 + 0.17 * rise(v - 0.2, 0.6) - 0.08 * rise(std::abs(u) - 1.1, 0.2) +
                         0.09 * rise(0.3 - std::abs(u), 0.3) +
                         0.09 * rise(0.08 - std::abs(cage + 0.02), 0.1) * rise(std::abs(u) - 0.4, 0.2) -
                         0.09 * rise(-dome - 0.4, 0.4) + 0.025 * mottle(build.seed, 4 * u, 4 * v);
    const double markings = 0.025 * mottle(build.seed + 1, 17 * u + 9 * v, 17 * v - 9 * u) +
                            0.02 * mottle(build.seed + 2, 40 * u - 25 * v, 40 * v + 25 * u);
    film.values[index] =
        static_cast<float>(0.04 + body(build, u, v) * flesh + air[index] * (markings - build.darkness));
  });
  return air;
}

void paint_vessel(Random& random, Film& film, const Knot& from, double angle, double length, int forks) {
  const double bend = angle + random.real(-0.3, 0.3);
  const Knot middle{from.u + length / 2 * std::cos(angle), from.v + length / 2 * std::sin(angle), from.radius * 0.85,
                    from.density};
  const Knot end{middle.u + length / 2 * std::cos(bend), middle.v + length / 2 * std::sin(bend), from.radius * 0.7,
                 from.density * 0.6};
  film.add(Tube::kSoft, {{from.u, from.v, from.radius, from.density * 0.4}, middle, end});
  if (forks == 0) return;
  for (const double turn : {-1.0, 1.0}) {
    const double heading = bend + turn * random.real(0.1, 0.55);
    paint_vessel(random, film, {end.u, end.v, end.radius, from.density * 0.75}, heading,
                 length * random.real(0.6, 0.95), forks - 1);
  }
}

/// The vessels fan out from the root of each lung, and show only against air.
void paint_vessels(Random& random, const Build& build, const std::vector<float>& air, Film& film) {
  Film tree(film.frame);
  for (const double side : {-1.0, 1.0}) {
    for (const double fan : {-1.1, -0.55, 0.0, 0.5, 0.9, 1.15, 1.35}) {
      const double angle = fan + random.real(-0.15, 0.15);
      const Knot root{side * 0.24, build.height * (0.45 + 0.035 * fan), 0.022 + 0.005 * fan, 0.11};
      paint_vessel(random, tree, root, side > 0 ? angle : M_PI - angle, 0.21 + 0.03 * fan, 3);
    }
  }
  for (size_t i = 0; i < air.size(); ++i) film.values[i] += tree.values[i] * air[i];
}

/// A rib leaves the spine, arches out behind the lung, turns at the wall and fades on its way down the front.
void paint_ribs(Random& random, const Build& build, const std::vector<float>& air, Film& film) {
  Film ribs(film.frame);
  const double spacing = 0.11 + 0.052 * build.height;
  const double density = random.real(0.06, 0.085);
  for (int rib = 0; rib < 11; ++rib) {
    for (const double side : {-1.0, 1.0}) {
      const double v = -0.1 + spacing * (rib - 0.9 * (1 - std::exp(-rib / 2.0))) + random.real(-0.012, 0.012);
      const double drop = 0.2 + 0.022 * rib;
      const double wall = build.wall(v + drop) + 0.035;
      const double radius = std::min(0.026 + 0.003 * rib, 0.04);
      const double shade = density * random.real(0.85, 1.15) * std::min(0.6 + 0.13 * rib, 1.0);
      ribs.add(Tube::kBone, {{side * 0.09, v + 0.035, radius * 0.7, shade * 0.3},
                             {side * 0.36 * wall, v, radius * 0.9, shade},
                             {side * 0.74 * wall, v + 0.36 * drop, radius, shade},
                             {side * (build.wall(v + 0.8 * drop) - 0.005), v + 0.8 * drop, radius * 0.8, shade * 1.1},
                             {side * (build.wall(v + 1.3 * drop) + 0.03), v + 1.3 * drop, radius * 0.65, shade * 1.1},
                             {side * (build.wall(v + 1.9 * drop) + 0.01), v + 1.9 * drop, radius * 0.6, 0}});
      ribs.add(Tube::kBone, {{side * (wall + 0.02), v + 1.2 * drop, radius * 0.6, 0},
                             {side * wall, v + 1.7 * drop, radius * 0.8, shade * 0.55},
                             {side * 0.78 * wall, v + 2.2 * drop, radius, shade * 0.4},
                             {side * 0.42 * wall, v + 2.6 * drop, radius * 1.1, 0}});
    }
  }
  // Few rays get through the belly, so ribs are faint there.
  film.within(-1.2, 1.2, -1e3, 1e3, [&](size_t index, double u, double v) {
    const double hidden = rise(v - 0.6 * build.height, 0.4) * rise(0.95 - std::abs(u), 0.15) * (1 - air[index]);
    film.values[index] += static_cast<float>(ribs.values[index] * (1 - 0.8 * hidden));
  });
}

void paint_spine(Random& random, const Build& build, Film& film) {
  const double sway = random.real(-0.025, 0.025);
  const double phase = random.real(0, 1);
  film.within(-0.25, 0.25, -1e3, 1e3, [&](size_t index, double u, double v) {
    const double out = std::abs(u - sway * std::sin(2.5 * v));
    const double level = 25 * std::log(std::max(1 + v / 3, 0.01)) + phase;  // Vertebrae grow downwards.
    const double from_disc = std::abs(level - std::round(level));
    const double radius = 0.095 + 0.012 * v - 0.025 * from_disc;
    const double plates = 0.03 * rise(from_disc - 0.09, 0.07) - 0.018 * rise(from_disc - 0.28, 0.1);
    const double process = 0.02 * rise(0.016 - out, 0.015) * rise(from_disc - 0.2, 0.15);
    film.values[index] +=
        static_cast<float>(rise(radius - out, 0.028) * (0.03 + 0.03 * rise(build.height - v, 0.6) + plates) + process);
  });
  const Knot fork{0, 0.36 * build.height, 0.035, -0.05};
  film.add(Tube::kSoft, {{0, -0.45, 0.03, 0}, {0, -0.2, 0.07, -0.17}, {-0.01, 0.2, 0.065, -0.13}, fork});
  for (const double side : {-1.0, 1.0}) {
    film.add(Tube::kSoft,
             {{0, fork.v, 0.03, 0}, {side * 0.07, fork.v + 0.09, 0.035, -0.05}, {side * 0.2, fork.v + 0.2, 0.025, 0}});
  }
}

void paint_shoulders(Random& random, Film& film) {
  for (const double side : {-1.0, 1.0}) {
    const double v = random.real(0.25, 0.31);
    const auto at = [&](double u, double down, double radius, double density) {
      return Knot{side * u, v + down, radius, density};
    };
    film.add(Tube::kBone, {at(1.29, 0, 0.135, 0.04), at(1.3, 0.01, 0.135, 0.04)});  // The head of the humerus.
    film.add(Tube::kBone, {at(1.32, 0.04, 0.1, 0), at(1.38, 0.35, 0.065, 0.08), at(1.6, 1.6, 0.055, 0.1)});
    // The shoulder blade: its socket, outer edge, spine and hook.
    film.add(Tube::kSoft, {at(1.16, -0.1, 0.03, 0.08), at(1.12, 0, 0.055, 0.12), at(1.16, 0.13, 0.03, 0.08)});
    film.add(Tube::kSoft, {at(1.12, 0.08, 0.06, 0.03), at(1.05, 0.3, 0.045, 0.09), at(0.95, 0.75, 0.04, 0)});
    film.add(Tube::kBone, {at(0.7, 0.06, 0.012, 0), at(1, -0.06, 0.022, 0.04), at(1.3, -0.2, 0.035, 0.06)});
    film.add(Tube::kBone, {at(0.98, -0.02, 0.04, 0), at(1.02, -0.09, 0.032, 0.06), at(1.08, -0.07, 0.028, 0.06)});
  }
}

void paint_gas(Random& random, const Build& build, Film& film) {
  const double top = build.height - build.right_dome;
  const double stomach = random.real(0.11, 0.16);
  film.add(Tube::kSoft, {{0.47, top + 0.01 + stomach, stomach, -0.13}, {0.54, top + 0.02 + stomach, stomach, -0.1}});
  for (int bubble = 0; bubble < 7; ++bubble) {
    const double u = random.real(0.1, 0.8);
    const double v = top + random.real(0.4, 0.75);
    const double radius = random.real(0.07, 0.13);
    film.add(Tube::kSoft, {{u, v, radius, -0.06}, {u + 0.01, v + 0.03, radius, -0.04}});
  }
}

}  // namespace

Anatomy paint_anatomy(Random& random, const Frame& frame, double height) {
  const Build build{.height = height,
                    .left_dome = random.real(0.2, 0.3),
                    .right_dome = random.real(0.16, 0.24),
                    .heart = random.real(0.4, 0.52),
                    .flesh = random.real(0.04, 0.16),
                    .darkness = random.real(0.35, 0.41),
                    .seed = static_cast<uint32_t>(random.between(0, UINT32_MAX))};
  Anatomy anatomy{Film(frame), std::vector<bool>(frame.rows * frame.cols)};
  const std::vector<float> air = paint_soft_tissue(build, anatomy);
  paint_vessels(random, build, air, anatomy.film);
  paint_ribs(random, build, air, anatomy.film);
  paint_spine(random, build, anatomy.film);
  paint_shoulders(random, anatomy.film);
  paint_gas(random, build, anatomy.film);
  return anatomy;
}

}  // namespace lab::chest
