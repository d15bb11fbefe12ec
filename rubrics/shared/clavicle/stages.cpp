#include "rubrics/shared/clavicle/stages.h"

#include <cmath>
#include <numbers>

namespace lab::bones {
namespace {

using filters::make_plane;

double or_zero(const Plane& plane, int row, int col) {
  return row >= 0 && row < plane.rows && col >= 0 && col < plane.cols ? plane.at(row, col) : 0;
}

double interpolated(const Plane& image, double x, double y) {
  const auto blend = [](double first, double second, double share) { return first + (second - first) * share; };
  const int col = static_cast<int>(std::floor(x));
  const int row = static_cast<int>(std::floor(y));
  const auto in_row = [&](int r) { return blend(or_zero(image, r, col), or_zero(image, r, col + 1), x - col); };
  return blend(in_row(row), in_row(row + 1), y - row);
}

double pull_on(const Plane& edges, int border, int col, double y) {
  const auto edge = [&](double at) {
    const double inside = std::clamp<double>(at, 0, edges.rows - 1);
    const int above = static_cast<int>(inside);
    const double down = inside - above;
    return (1 - down) * edges.at(above, col) + down * edges.clamped(above + 1, col);
  };
  return (border == 0 ? 1 : -1) * (edge(y + 1) - edge(y - 1)) / 2;
}

}  // namespace

Plane edge_map(const Plane& image, double slope, double knee) {
  constexpr int kReach = 4;
  const std::vector<double> gauss = {0.02, 0.23, 0.5, 0.23, 0.02};
  const auto each_pixel = [&](const auto& value) { return make_plane(image.rows, image.cols, value); };
  const auto blurred = [&](const Plane& plane, int down, int right) {
    return each_pixel([&](int row, int col) {
      double sum = 0;
      for (int i = -2; i <= 2; ++i) sum += gauss[i + 2] * plane.clamped(row + i * down, col + i * right);
      return sum;
    });
  };
  const Plane smooth = blurred(blurred(image, 0, 1), 1, 0);
  const Plane product = each_pixel([&](int row, int col) {
    return 0.5 * (smooth.clamped(row + 1, col) - smooth.clamped(row - 1, col)) * image.at(row, col);
  });
  std::vector<int> drops;
  for (int k = -kReach; k <= kReach; ++k) drops.push_back(static_cast<int>(std::round(k * slope)));
  return each_pixel([&](int row, int col) {
    double along = 0;
    for (int k = -kReach; k <= kReach; ++k) along += product.clamped(row + drops[k + kReach], col + k);
    along /= 2 * kReach + 1;
    return along / std::sqrt(along * along + knee * knee);
  });
}

Rays radon(const Plane& image, int angles, int bins) {
  const double centre_x = (image.cols - 1) / 2.0;
  const double centre_y = (image.rows - 1) / 2.0;
  const double middle_bin = (bins - 1) / 2.0;
  const int reach = static_cast<int>(std::hypot(image.rows, image.cols) / 2) + 2;
  Rays rays{{angles, bins}, {angles, bins}};
  for (int row = 0; row < angles; ++row) {
    const double radians = degrees_of(row, angles) * std::numbers::pi / 180;
    const double sine = std::sin(radians);
    const double cosine = std::cos(radians);
    for (int bin = 0; bin < bins; ++bin) {
      const double offset = bin - middle_bin;
      for (int t = -reach; t <= reach; ++t) {
        const double x = centre_x - offset * sine + t * cosine;
        const double y = centre_y + offset * cosine + t * sine;
        if (x <= -1 || x >= image.cols || y <= -1 || y >= image.rows) continue;
        rays.sums.at(row, bin) += interpolated(image, x, y);
        ++rays.samples.at(row, bin);
      }
    }
  }
  return rays;
}

Band best_band(const Plane& sinogram, int row, int min_width, int max_width) {
  Band best{0, min_width};
  for (int upper = 0; upper < sinogram.cols; ++upper) {
    for (int lower = upper + min_width; lower <= upper + max_width && lower < sinogram.cols; ++lower) {
      if (score_of(sinogram, row, {upper, lower}) > score_of(sinogram, row, best)) best = {upper, lower};
    }
  }
  return best;
}

Plane move_snakes(const Plane& edges, const Plane& start, int spacing, SnakeForces forces, int steps) {
  Plane y = start;
  const auto shift = [&](int row, int point) { return y.clamped(row, point) - start.clamped(row, point); };
  for (int step = 0; step < steps; ++step) {
    y = make_plane(y.rows, y.cols, [&](int row, int point) {
      const double own = shift(row, point);
      return y.at(row, point) + forces.pull * pull_on(edges, row % 2, point * spacing, y.at(row, point)) +
             forces.tension * (shift(row, point - 1) + shift(row, point + 1) - 2 * own) +
             forces.coupling * (shift(row ^ 1, point) - own);
    });
  }
  return y;
}

}  // namespace lab::bones
