#include "grader/bones/stages.h"

#include <cmath>
#include <numbers>

namespace lab::bones {
namespace {

using filters::make_plane;

double or_zero(const Plane& plane, int row, int col) {
  return row >= 0 && row < plane.rows && col >= 0 && col < plane.cols ? plane.at(row, col) : 0;
}

double interpolated(const Plane& image, double x, double y, RaySlip slip) {
  if (slip == RaySlip::kNearest) return or_zero(image, std::floor(y + 0.5), std::floor(x + 0.5));
  const auto before = [&](double place) {
    return static_cast<int>(slip == RaySlip::kTruncated ? place : std::floor(place));
  };
  const auto blend = [&](double first, double second, double share) {
    return first + (second - first) * (slip == RaySlip::kWeightsSwapped ? 1 - share : share);
  };
  const int col = before(x);
  const int row = before(y);
  const auto in_row = [&](int r) { return blend(or_zero(image, r, col), or_zero(image, r, col + 1), x - col); };
  return blend(in_row(row), in_row(row + 1), y - row);
}

double radians_of(int row, int angles, RaySlip slip) {
  const double degrees = degrees_of(row, angles);
  if (slip == RaySlip::kDegrees) return degrees;
  const double taken = slip == RaySlip::kWholeDegrees ? std::floor(degrees) : degrees;
  return (slip == RaySlip::kTurnedBack ? -taken : taken) * std::numbers::pi / 180;
}

double pull_on(const Plane& edges, int border, int col, double y, SnakeSlip slip) {
  const auto edge = [&](double at) {
    const double inside = std::clamp<double>(at, 0, edges.rows - 1);
    const int above = static_cast<int>(inside);
    const double down = slip == SnakeSlip::kWholeRows ? 0 : inside - above;
    return (1 - down) * edges.at(above, col) + down * edges.clamped(above + 1, col);
  };
  const bool climbs = slip == SnakeSlip::kSameSign || (border == 0) != (slip == SnakeSlip::kRepelled);
  return (climbs ? 1 : -1) * (edge(y + 1) - edge(y - 1)) / (slip == SnakeSlip::kNotHalved ? 1 : 2);
}

int whole_drop(double drop, EdgeSlip slip) {
  if (slip == EdgeSlip::kDropTruncated) return static_cast<int>(drop);
  if (slip == EdgeSlip::kHalfAdded) return static_cast<int>(std::trunc(drop + 0.5));
  return static_cast<int>(slip == EdgeSlip::kDropFloored ? std::floor(drop) : std::round(drop));
}

double centre_of(int size, RaySlip slip) {
  if (slip == RaySlip::kHalfPixel) return size / 2.0;
  return slip == RaySlip::kWholeCentre ? std::floor((size - 1) / 2.0) : (size - 1) / 2.0;
}

}  // namespace

Plane edge_map(const Plane& image, double slope, double knee, EdgeSlip slip) {
  constexpr int kReach = 4;
  const std::vector<double> gauss = {0.02, 0.23, 0.5, 0.23, 0.02};
  const auto read = [&](const Plane& plane, int row, int col) {
    return slip == EdgeSlip::kZeroBorder ? or_zero(plane, row, col) : plane.clamped(row, col);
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
  const double scale = slip == EdgeSlip::kUpsideDown ? -0.5 : slip == EdgeSlip::kNotHalved ? 1 : 0.5;
  const Plane product = each_pixel([&](int row, int col) {
    const double gradient = scale * (read(smooth, row + 1, col) - read(smooth, row - 1, col));
    if (slip == EdgeSlip::kNoProduct) return gradient;
    return gradient * (slip == EdgeSlip::kProductWithSmooth ? smooth : image).at(row, col);
  });

  std::vector<int> drops;
  for (int k = -kReach; k <= kReach; ++k) {
    drops.push_back(whole_drop(k * (slip == EdgeSlip::kSlopeNegated ? -slope : slope), slip));
  }
  return each_pixel([&](int row, int col) {
    double along = 0;
    for (int k = -kReach; k <= kReach; ++k) along += read(product, row + drops[k + kReach], col + k);
    if (slip != EdgeSlip::kSumForMean) along /= 2 * kReach + 1;
    return slip == EdgeSlip::kNotDamped ? along : along / std::sqrt(along * along + knee * knee);
  });
}

Rays radon(const Plane& image, int angles, int bins, RaySlip slip) {
  const double centre_x = centre_of(image.cols, slip);
  const double centre_y = centre_of(image.rows, slip);
  const double middle_bin = centre_of(bins, slip == RaySlip::kWholeOffset ? RaySlip::kWholeCentre : RaySlip::kNone);
  const int reach = static_cast<int>(std::hypot(image.rows, image.cols) / 2) + 2;
  Rays rays{{angles, bins}, {angles, bins}};
  for (int row = 0; row < angles; ++row) {
    const double sine = std::sin(radians_of(row, angles, slip));
    const double cosine = std::cos(radians_of(row, angles, slip));
    for (int bin = 0; bin < bins; ++bin) {
      const double offset = bin - middle_bin;
      for (int t = -reach; t <= reach; ++t) {
        const double x = centre_x - offset * sine + t * cosine;
        const double y = centre_y + offset * cosine + t * sine;
        if (x <= -1 || x >= image.cols || y <= -1 || y >= image.rows) continue;
        rays.sums.at(row, bin) += interpolated(image, x, y, slip);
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

Plane move_snakes(const Plane& edges, const Plane& start, int spacing, SnakeForces forces, int steps, SnakeSlip slip) {
  Plane y = start;
  const auto shift = [&](int row, int point) {
    if (slip == SnakeSlip::kEndsHeld && (point < 0 || point == y.cols)) return 0.0;
    if (slip == SnakeSlip::kClosed) point = (point + y.cols) % y.cols;
    return y.clamped(row, point) - (slip == SnakeSlip::kForcesOnRows ? 0 : start.clamped(row, point));
  };
  for (int step = slip == SnakeSlip::kOneStep ? std::min(steps, 1) : steps; step > 0; --step) {
    y = make_plane(y.rows, y.cols, [&](int row, int point) {
      const double own = shift(row, point);
      return y.at(row, point) + forces.pull * pull_on(edges, row % 2, point * spacing, y.at(row, point), slip) +
             forces.tension * (shift(row, point - 1) + shift(row, point + 1) - 2 * own) +
             forces.coupling * (shift(row ^ 1, point) - own);
    });
  }
  return y;
}

}  // namespace lab::bones
