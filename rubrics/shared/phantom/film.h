// The sheet on which the phantom's shadows add up, and the brushes that paint them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace lab::chest {

/// Anatomy is given in half-widths of the chest: u to the right of the midline, v down from the lungs' apex.
struct Frame {
  size_t rows = 0;
  size_t cols = 0;
  double midline = 0;
  double apex = 0;
  double across = 1;  ///< Pixels to a unit of u.
  double down = 1;    ///< Pixels to a unit of v.

  [[nodiscard]] double x(double u) const { return midline + u * across; }
  [[nodiscard]] double y(double v) const { return apex + v * down; }
  [[nodiscard]] double u(double x) const { return (x - midline) / across; }
  [[nodiscard]] double v(double y) const { return (y - apex) / down; }
  /// Half the width of the sharpest edge that the pixels can show.
  [[nodiscard]] double sharpest() const { return std::max(0.005, 1 / std::min(across, down)); }
};

/// Rises smoothly from 0 at -width to 1 at +width.
inline double rise(double distance, double width) {
  const double t = std::clamp(0.5 + 0.5 * distance / width, 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

/// Smooth noise from -1 to 1, with blobs one unit across. At whole numbers its values are independent.
double mottle(uint32_t seed, double x, double y);

/// A point on the axis of a bone or vessel.
struct Knot {
  double u = 0;
  double v = 0;
  double radius = 0;
  double density = 0;
};

/// Points along a smooth curve through the knots, `steps` from each to the next.
std::vector<Knot> curve_through(const std::vector<Knot>& knots, int steps);

/// A bone is hollow, so it is brightest at its rim. `offset` runs from 0 on its axis to 1 at its border.
inline double bone_profile(double offset) {
  const double square = std::min(offset * offset, 1.0);
  return 0.8 + 0.6 * square * square;
}

enum class Tube : uint8_t { kBone, kSoft };

struct Film {
  Frame frame;
  std::vector<float> values;

  explicit Film(const Frame& where) : frame(where), values(where.rows * where.cols) {}

  /// Calls visit(index, u, v) for each pixel in a box.
  template <typename Visit>
  void within(double left, double right, double top, double bottom, const Visit& visit) const {
    const auto inside = [](double place, size_t size) {
      return static_cast<size_t>(std::clamp(place + 1, 0.0, static_cast<double>(size)));
    };
    const size_t first = inside(frame.x(left), frame.cols);
    const size_t end = inside(frame.x(right), frame.cols);
    for (size_t row = inside(frame.y(top), frame.rows); row < inside(frame.y(bottom), frame.rows); ++row) {
      for (size_t col = first; col < end; ++col) visit(row * frame.cols + col, frame.u(col), frame.v(row));
    }
  }

  /// Adds the shadow of a tube with rounded ends, along a smooth curve through the knots.
  void add(Tube kind, const std::vector<Knot>& knots);

 private:
  /// For the tube being painted: how deep each pixel lies in it, and its shade there. Empty between tubes.
  struct Cover {
    float depth = 0;
    float shade = 0;
  };
  std::vector<Cover> cover_;
};

}  // namespace lab::chest
