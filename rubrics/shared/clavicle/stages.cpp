#include "rubrics/shared/clavicle/stages.h"

#include <cmath>
#include <numbers>

namespace lab::bones {
namespace {

using filters::make_plane;

double or_zero(const Plane& plane, int row, int col) {
  return row >= 0 && row < plane.rows && col >= 0 && col < plane.cols ? plane.at(row, col) : 0;
}

double interpolated(const Plane& image, double x, double y, RayDeviation deviation) {
  if (deviation == RayDeviation::kNearest) return or_zero(image, std::floor(y + 0.5), std::floor(x + 0.5));
  const auto before = [&](double place) {
    return static_cast<int>(deviation == RayDeviation::kTruncated ? place : std::floor(place));
  };
  const auto blend = [&](double first, double second, double share) {
    return first + (second - first) * (deviation == RayDeviation::kWeightsSwapped ? 1 - share : share);
  };
  const int col = before(x);
  const int row = before(y);
  const auto in_row = [&](int r) { return blend(or_zero(image, r, col), or_zero(image, r, col + 1), x - col); };
  return blend(in_row(row), in_row(row + 1), y - row);
}

double radians_of(int row, int angles, RayDeviation deviation) {
  const double degrees = degrees_of(row, angles);
  if (deviation == RayDeviation::kDegrees) return degrees;
  const double taken = deviation == RayDeviation::kWholeDegrees ? std::floor(degrees) : degrees;
  return (deviation == RayDeviation::kTurnedBack ? -taken : taken) * std::numbers::pi / 180;
}

double pull_on(const Plane& edges, int border, int col, double y, SnakeDeviation deviation) {
  const auto edge = [&](double at) {
    const double inside = std::clamp<double>(at, 0, edges.rows - 1);
    const int above = static_cast<int>(inside);
    const double down = deviation == SnakeDeviation::kWholeRows ? 0 : inside - above;
    return (1 - down) * edges.at(above, col) + down * edges.clamped(above + 1, col);
  };
  const bool climbs =
      deviation == SnakeDeviation::kSameSign || (border == 0) != (deviation == SnakeDeviation::kRepelled);
  return (climbs ? 1 : -1) * (edge(y + 1) - edge(y - 1)) / (deviation == SnakeDeviation::kNotHalved ? 1 : 2);
}

int whole_drop(double drop, EdgeDeviation deviation) {
  if (deviation == EdgeDeviation::kDropTruncated) return static_cast<int>(drop);
  if (deviation == EdgeDeviation::kHalfAdded) return static_cast<int>(std::trunc(drop + 0.5));
  return static_cast<int>(deviation == EdgeDeviation::kDropFloored ? std::floor(drop) : std::round(drop));
}

double centre_of(int size, RayDeviation deviation) {
  if (deviation == RayDeviation::kHalfPixel) return size / 2.0;
  return deviation == RayDeviation::kWholeCentre ? std::floor((size - 1) / 2.0) : (size - 1) / 2.0;
}

}  // namespace

Plane edge_map(const Plane& image, double slope, double knee, EdgeDeviation deviation) {
  constexpr int kReach = 4;
  const std::vector<double> gauss = {0.02, 0.23, 0.5, 0.23, 0.02};
  const auto read = [&](const Plane& plane, int row, int col) {
    return deviation == EdgeDeviation::kZeroBorder ? or_zero(plane, row, col) : plane.clamped(row, col);
  };
  const auto each_pixel = [&](const auto& value) { return make_plane(image.rows, image.cols, value); };
  const auto blurred = [&](const Plane& plane, int down, int right) {
    return each_pixel([&](int row, int col) {
      double sum = 0;
      for (int i = -2; i <= 2; ++i) sum += gauss[i + 2] * read(plane, row + i * down, col + i * right);
      return sum;
    });
  };

  const Plane smooth = blurred(blurred(image, 0, 1), 1, 0);
  const double scale = deviation == EdgeDeviation::kUpsideDown  ? -0.5
                       : deviation == EdgeDeviation::kNotHalved ? 1
                                                                : 0.5;
  const Plane product = each_pixel([&](int row, int col) {
    const double gradient = scale * (read(smooth, row + 1, col) - read(smooth, row - 1, col));
    if (deviation == EdgeDeviation::kNoProduct) return gradient;
    return gradient * (deviation == EdgeDeviation::kProductWithSmooth ? smooth : image).at(row, col);
  });

  std::vector<int> drops;
  for (int k = -kReach; k <= kReach; ++k) {
    drops.push_back(whole_drop(k * (deviation == EdgeDeviation::kSlopeNegated ? -slope : slope), deviation));
  }
  return each_pixel([&](int row, int col) {
    double along = 0;
    for (int k = -kReach; k <= kReach; ++k) along += read(product, row + drops[k + kReach], col + k);
    if (deviation != EdgeDeviation::kSumForMean) along /= 2 * kReach + 1;
    return deviation == EdgeDeviation::kNotDamped ? along : along / std::sqrt(along * along + knee * knee);
  });
}

Rays radon(const Plane& image, int angles, int bins, RayDeviation deviation) {
  const double centre_x = centre_of(image.cols, deviation);
  const double centre_y = centre_of(image.rows, deviation);
  const double middle_bin =
      centre_of(bins, deviation == RayDeviation::kWholeOffset ? RayDeviation::kWholeCentre : RayDeviation::kNone);
  const int reach = static_cast<int>(std::hypot(image.rows, image.cols) / 2) + 2;
  Rays rays{{angles, bins}, {angles, bins}};
  for (int row = 0; row < angles; ++row) {
    const double sine = std::sin(radians_of(row, angles, deviation));
    const double cosine = std::cos(radians_of(row, angles, deviation));
    for (int bin = 0; bin < bins; ++bin) {
      const double offset = bin - middle_bin;
      for (int t = -reach; t <= reach; ++t) {
        const double x = centre_x - offset * sine + t * cosine;
        const double y = centre_y + offset * cosine + t * sine;
        if (x <= -1 || x >= image.cols || y <= -1 || y >= image.rows) continue;
        rays.sums.at(row, bin) += interpolated(image, x, y, deviation);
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

Plane move_snakes(const Plane& edges, const Plane& start, int spacing, SnakeForces forces, int steps,
                  SnakeDeviation deviation) {
  Plane y = start;
  const auto shift = [&](int row, int point) {
    if (deviation == SnakeDeviation::kEndsHeld && (point < 0 || point == y.cols)) return 0.0;
    if (deviation == SnakeDeviation::kClosed) point = (point + y.cols) % y.cols;
    return y.clamped(row, point) - (deviation == SnakeDeviation::kForcesOnRows ? 0 : start.clamped(row, point));
  };
  for (int step = deviation == SnakeDeviation::kOneStep ? std::min(steps, 1) : steps; step > 0; --step) {
    y = make_plane(y.rows, y.cols, [&](int row, int point) {
      const double own = shift(row, point);
      return y.at(row, point) + forces.pull * pull_on(edges, row % 2, point * spacing, y.at(row, point), deviation) +
             forces.tension * (shift(row, point - 1) + shift(row, point + 1) - 2 * own) +
             forces.coupling * (shift(row ^ 1, point) - own);
    });
  }
  return y;
}

}  // namespace lab::bones
