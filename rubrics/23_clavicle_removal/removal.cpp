#include "rubrics/23_clavicle_removal/removal.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "grader/support/text.h"
#include "problem_sets/23_clavicle_removal/clavicle_removal.h"

namespace lab::removal {
namespace {

/// A row below 2,048 is held to 0.00006, and a few roundings in finding a sample's row make that 0.0003. Pixels differ
/// by at most 1, so a sample errs by as much, and the line under it by far less. A median errs by no more than its
/// values do.
constexpr double kTolerance = 0.001;

using Samples = std::array<double, kBandSamples>;

template <typename Get>
double interpolated(const Get& get, size_t count, double place) {
  place = std::clamp(place, 0.0, count - 1.0);
  const auto before = static_cast<size_t>(place);
  return get(before) + (place - before) * (get(std::min(before + 1, count - 1)) - get(before));
}

Samples profile_of(const Array& picture, size_t col, double top, double bottom) {
  const auto at = [&](double y) {
    return interpolated([&](size_t row) { return picture.get(row * picture.shape.cols + col); }, picture.shape.rows, y);
  };
  Samples profile{};
  for (size_t k = 0; k < profile.size(); ++k) {
    const double down = k / (kBandSamples - 1.0);
    profile.at(k) = at(std::lerp(top, bottom, down)) - std::lerp(at(top), at(bottom), down);
  }
  return profile;
}

Samples shadow_of(const std::vector<Samples>& profiles, int slice, int reach) {
  const int last = static_cast<int>(profiles.size()) - 1;
  Samples shadow{};
  std::vector<double> window;
  for (size_t k = 0; k < shadow.size(); ++k) {
    window.clear();
    for (int i = std::max(slice - reach, 0); i <= std::min(slice + reach, last); ++i)
      window.push_back(profiles[i].at(k));
    std::sort(window.begin(), window.end());
    shadow.at(k) = window[(window.size() - 1) / 2];
  }
  return shadow;
}

}  // namespace

Expected reference(const Case& test) {
  const Array& picture = test.array(0);
  const Array& band = test.array(1);
  const auto first = static_cast<size_t>(test.job.parameters.at(0));
  const int reach = static_cast<int>(test.job.parameters.at(1));
  std::vector<Samples> profiles;
  profiles.reserve(band.shape.cols);
  for (size_t i = 0; i < band.shape.cols; ++i) {
    profiles.push_back(profile_of(picture, first + i, band.get(3 * i), band.get(3 * i + 1)));
  }

  Expected expected(picture);
  for (size_t i = 0; i < picture.size(); ++i) expected.set_within(i, picture.get(i), kTolerance);
  for (size_t i = 0; i < profiles.size(); ++i) {
    const Samples shadow = shadow_of(profiles, i, reach);
    const double top = band.get(3 * i);
    const double bottom = band.get(3 * i + 1);
    const double share = band.get(3 * i + 2);
    for (auto row = static_cast<size_t>(std::ceil(std::max(top, 0.0))); row <= bottom && row < picture.shape.rows;
         ++row) {
      const double place = (row - top) / (bottom - top) * (kBandSamples - 1);
      const double shade = interpolated([&](size_t k) { return shadow.at(k); }, shadow.size(), place);
      const size_t pixel = row * picture.shape.cols + first + i;
      expected.set_within(pixel, picture.get(pixel) - share * shade, kTolerance);
    }
  }
  return expected;
}

Case make_case(std::string name, std::string_view group, Array picture, Array band, size_t first, size_t reach) {
  const Shape shape = picture.shape;
  const std::string description = fmt::format("a {} x {} picture with {} from column {}, and reach {}", shape.cols,
                                              shape.rows, counted(band.shape.cols, "slice"), first, reach);
  return {std::move(name), group, description,
          Job{{{"d_picture", Role::kInput, Memory::kDevice, std::move(picture)},
               {"d_band", Role::kInput, Memory::kDevice, std::move(band)},
               output_buffer("d_removed", Memory::kDevice, Scalar::kF32, shape)},
              {static_cast<double>(first), static_cast<double>(reach)}},
          Canvas{shape.rows, shape.cols}};
}

}  // namespace lab::removal
