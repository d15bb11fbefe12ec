#include "rubrics/23_clavicle_removal/removal.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "grader/support/text.h"
#include "problem_sets/23_clavicle_removal/clavicle_removal.h"

namespace lab::removal {
namespace {

/// A row below 2,048 is held to 0.00006, and a few roundings in finding a sample's row make that 0.0003. Pixels differ
/// by at most 1, so a sample errs by as much, and the line under it by far less. A median errs by no more than its
/// values do.
constexpr double kTolerance = 0.001;

/// The contract's steps, and the ways in which answers stray from them.
struct Recipe {
  enum class Middle : uint8_t { kLower, kUpper, kBetween, kMean };
  double steps_out = kBandSamples - 1;  ///< From top to bottom, when straightening.
  double steps_back = kBandSamples - 1;
  bool takes_line = true;
  Middle middle = Middle::kLower;
  int longest_reach = kMaxMedianReach;
  int less_after = 0;
  bool repeats_ends = false;
  bool uses_share = true;
  double sign = -1;
  bool loses_ties = false;  ///< The result is NaN wherever it rests on a tied median.
};

using Samples = std::array<double, kBandSamples>;

template <typename Get>
double interpolated(const Get& get, size_t count, double place) {
  place = std::clamp(place, 0.0, count - 1.0);
  const auto before = static_cast<size_t>(place);
  // Not std::lerp, which can lose a NaN.
  return get(before) + (place - before) * (get(std::min(before + 1, count - 1)) - get(before));
}

Samples profile_of(const Array& picture, size_t col, double top, double bottom, const Recipe& recipe) {
  const auto at = [&](double y) {
    return interpolated([&](size_t row) { return picture.get(row * picture.shape.cols + col); }, picture.shape.rows, y);
  };
  Samples profile{};
  for (size_t k = 0; k < profile.size(); ++k) {
    const double down = k / recipe.steps_out;
    profile.at(k) = at(std::lerp(top, bottom, down)) - (recipe.takes_line ? std::lerp(at(top), at(bottom), down) : 0);
  }
  return profile;
}

Samples shadow_of(const std::vector<Samples>& profiles, int slice, int reach, const Recipe& recipe) {
  const int last = static_cast<int>(profiles.size()) - 1;
  Samples shadow{};
  std::vector<double> window;
  for (size_t k = 0; k < shadow.size(); ++k) {
    window.clear();
    for (int i = slice - reach; i <= slice + std::max(reach - recipe.less_after, 0); ++i) {
      if (recipe.repeats_ends || (i >= 0 && i <= last)) window.push_back(profiles[std::clamp(i, 0, last)].at(k));
    }
    std::sort(window.begin(), window.end());
    const double lower = window[(window.size() - 1) / 2];
    const double upper = window[window.size() / 2];
    const double mean = std::accumulate(window.begin(), window.end(), 0.0) / window.size();
    shadow.at(k) = std::array{lower, upper, (lower + upper) / 2, mean}.at(static_cast<size_t>(recipe.middle));
    const auto is_tied = [&](double value) { return std::abs(value - lower) < 1e-6; };
    if (recipe.loses_ties && std::count_if(window.begin(), window.end(), is_tied) > 1) shadow.at(k) = NAN;
  }
  return shadow;
}

Expected follow(const Case& test, const Recipe& recipe) {
  const Array& picture = test.array(0);
  const Array& band = test.array(1);
  const auto first = static_cast<size_t>(test.job.parameters.at(0));
  const int reach = std::min(static_cast<int>(test.job.parameters.at(1)), recipe.longest_reach);
  std::vector<Samples> profiles;
  profiles.reserve(band.shape.cols);
  for (size_t i = 0; i < band.shape.cols; ++i) {
    profiles.push_back(profile_of(picture, first + i, band.get(3 * i), band.get(3 * i + 1), recipe));
  }

  Expected expected(picture);
  for (size_t i = 0; i < picture.size(); ++i) expected.set_within(i, picture.get(i), kTolerance);
  for (size_t i = 0; i < profiles.size(); ++i) {
    const Samples shadow = shadow_of(profiles, i, reach, recipe);
    const double top = band.get(3 * i);
    const double bottom = band.get(3 * i + 1);
    const double share = recipe.sign * (recipe.uses_share ? band.get(3 * i + 2) : 1);
    for (auto row = static_cast<size_t>(std::ceil(std::max(top, 0.0))); row <= bottom && row < picture.shape.rows;
         ++row) {
      const double place = (row - top) / (bottom - top) * recipe.steps_back;
      const double shade = interpolated([&](size_t k) { return shadow.at(k); }, shadow.size(), place);
      const size_t pixel = row * picture.shape.cols + first + i;
      expected.set_within(pixel, picture.get(pixel) + share * shade, kTolerance);
    }
  }
  return expected;
}

Mistake follows(const Recipe& recipe, const Finding& finding) {
  return [=](const Evidence& evidence) {
    const CellMask wrong = outside_range(evidence.test, follow(evidence.test, recipe), evidence.output);
    return std::count(wrong.begin(), wrong.end(), true) == 0 ? std::optional(finding) : std::nullopt;
  };
}

std::optional<Finding> wrong_at_ties(const Evidence& evidence) {
  const Array untied = follow(evidence.test, {.loses_ties = true}).best;
  for (size_t pixel = 0; pixel < untied.size(); ++pixel) {
    // In the other cases only a slice's ends are tied, where a finite error may have any cause.
    const bool is_telling = evidence.test.name == kTiesCase || !std::isfinite(evidence.output.get(pixel));
    if (evidence.wrong[pixel] && !(is_telling && std::isnan(untied.get(pixel)))) return std::nullopt;
  }
  return Finding{"tied-median", "The result is wrong only where the median occurs more than once in its window.",
                 "In the window 5, 5, 5 no value has exactly one other below it. What does your kernel write there?"};
}

/// What lies between each slice's ends is right, and nothing else was written.
std::optional<Finding> only_the_band(const Evidence& evidence) {
  const Array& band = evidence.test.array(1);
  const size_t cols = evidence.output.shape.cols;
  for (size_t pixel = 0; pixel < evidence.wrong.size(); ++pixel) {
    const size_t row = pixel / cols;
    const size_t i = pixel % cols - static_cast<size_t>(evidence.test.job.parameters.at(0));
    const bool in_band = i < band.shape.cols && row > band.get(3 * i) && row < band.get(3 * i + 1);
    if (evidence.wrong[pixel] && (in_band || !is_poison(evidence.output, pixel))) return std::nullopt;
  }
  return Finding{"band-only", "The band is right, but pixels outside it were never written.",
                 "d_removed starts empty. Copy each pixel that lies outside the band."};
}

}  // namespace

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

Expected reference(const Case& test) { return follow(test, {}); }

std::vector<Mistake> mistakes() {
  using Middle = Recipe::Middle;
  const Finding even{"even-median", "The median is wrong only where the window holds an even number of values.",
                     "Near the band's ends, take the lower of the middle two: the one of rank (count - 1) / 2."};
  const Finding steps{"sample-spacing", "A slice was divided into kBandSamples steps.",
                      "Its first sample is at the top and its last at the bottom, so there are kBandSamples - 1 steps "
                      "between them, both when you straighten and when you subtract."};
  return {
      only_the_band,
      follows({.sign = 0}, {"nothing-removed", "d_removed is a copy of d_picture.",
                            "Is the shadow zero, or does no pixel count as inside the band? Beware of dividing whole "
                            "numbers: k / (kBandSamples - 1) is 0."}),
      follows({.sign = 1}, {"shadow-added", "The shadow was added to the picture.",
                            "A profile is the sample less the line, and the result is the pixel less the shadow."}),
      follows({.uses_share = false}, {"share-ignored", "The whole shadow was subtracted in every slice.",
                                      "Multiply it by the slice's share first."}),
      follows({.takes_line = false},
              {"background-kept", "The profiles still hold the background, so it was subtracted with the bone.",
               "Take the line that joins a slice's two ends off each of its samples."}),
      follows({.longest_reach = 0},
              {"no-median", "Each slice's own profile was subtracted, which wipes out what lies behind the bone too.",
               "The shadow is the median of the neighbouring slices' profiles."}),
      follows({.middle = Middle::kMean}, {"mean-not-median", "The shadow is the mean of each window.",
                                          "A mean takes a part of any nodule with it. Find the middle value."}),
      follows({.middle = Middle::kUpper}, even),
      follows({.middle = Middle::kBetween}, even),
      follows({.less_after = 1}, {"short-window", "Each window lacks its last value.",
                                  "It runs from i - reach to i + reach, both included."}),
      follows({.repeats_ends = true}, {"ends-repeated", "Beyond the band's ends, the end's profile was counted again.",
                                       "Leave those places out, so that the window is shorter there."}),
      follows({.steps_out = kBandSamples}, steps),
      follows({.steps_back = kBandSamples}, steps),
      follows({.steps_out = kBandSamples, .steps_back = kBandSamples}, steps),
      wrong_at_ties,
  };
}

}  // namespace lab::removal
