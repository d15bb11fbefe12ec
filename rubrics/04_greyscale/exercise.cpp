// Working out, from a wrong grey picture, what formula made it.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/core.hpp>

#include "grader/exercise/exercise.h"
#include "grader/support/text.h"
#include "problem_sets/04_greyscale/greyscale.h"

namespace lab::greyscale {
namespace {

constexpr int kChannels = 4;
using Weights = std::array<double, kChannels>;
constexpr Weights kWeights = {course::kRed, course::kGreen, course::kBlue, 0};
constexpr std::array<const char*, kChannels> kChannelNames = {"R", "G", "B", "A"};

/// On fewer, a formula might fit by chance.
constexpr size_t kFewestPixels = 200;

/// Weights that add up to more than 1 overflow a byte in bright pixels, so only channels up to this are fitted.
constexpr double kDim = 200;

/// The four channels, and a 1 for the offset.
using Terms = cv::Vec<double, kChannels + 1>;

struct Fit {
  Terms weights;
  double doubt = 0;  ///< A weight that differs from another by less than this may be the same.
  double worst = 0;  ///< The largest distance between fit and output.
};

Terms terms_of(const Array& rgba, size_t pixel) {
  const size_t i = pixel * kChannels;
  // Alpha is measured from the first pixel's, so that in an opaque picture it is zero and not a second offset.
  return {rgba.get(i), rgba.get(i + 1), rgba.get(i + 2), rgba.get(i + 3) - rgba.get(3), 1};
}

/// Least squares. Nothing where the pixels are too few or too alike to tell the channels apart.
std::optional<Fit> fit_weights(const Array& rgba, const Array& grey) {
  cv::Matx<double, kChannels + 1, kChannels + 1> products;
  Terms moments;
  for (size_t i = 0; i < grey.size(); ++i) {
    const Terms terms = terms_of(rgba, i);
    if (std::max({terms[0], terms[1], terms[2]}) > kDim) continue;
    products += terms * terms.t();
    moments += terms * grey.get(i);
  }
  if (products(kChannels, kChannels) < kFewestPixels) return std::nullopt;
  if (products(3, 3) == 0) products(3, 3) = products(0, 0);  // Any value will do: its weight comes out as zero.
  bool solved = false;
  const auto inverse = products.inv(cv::DECOMP_CHOLESKY, &solved);
  if (!solved) return std::nullopt;

  Fit fit{.weights = inverse * moments};
  // Dropping the fractions of three terms adds noise with a deviation of 0.5; allow six times that.
  for (int c = 0; c < kChannels; ++c) fit.doubt = std::max(fit.doubt, 3 * std::sqrt(inverse(c, c)));
  for (size_t i = 0; i < grey.size(); ++i) {
    const double fitted = fit.weights.dot(terms_of(rgba, i));
    if (fitted < 254) fit.worst = std::max(fit.worst, std::abs(grey.get(i) - fitted));
  }
  return fit;
}

bool has_weights(const Fit& fit, const Weights& weights) {
  for (int c = 0; c < kChannels; ++c) {
    if (std::abs(fit.weights[c] - weights.at(c)) > fit.doubt) return false;
  }
  return true;
}

bool has_weights_in_any_order(const Fit& fit) {
  Weights order = kWeights;
  std::sort(order.begin(), order.end());
  do {
    if (has_weights(fit, order)) return true;
  } while (std::next_permutation(order.begin(), order.end()));
  return false;
}

std::string formula_of(const Fit& fit) {
  const int digits = fit.doubt < 1e-4 ? 4 : 3;
  std::vector<std::string> terms;
  for (int c = 0; c < kChannels; ++c) {
    if (std::abs(fit.weights[c]) <= fit.doubt) continue;
    terms.push_back(fmt::format("{:.{}g} {}", fit.weights[c], digits, kChannelNames.at(c)));
  }
  return joined(terms, " + ");
}

/// With the right weights, the offset tells what became of the fraction: dropping it takes 0.5 away on average.
std::optional<Finding> wrong_rounding(const Fit& fit) {
  const auto offset_is = [&](double offset) { return std::abs(fit.weights[kChannels] - offset) < 0.2; };
  if (offset_is(0)) {
    return Finding{
        "rounding", "The weights are right, but each grey is rounded to the nearest whole number.",
        "The exercise drops the fraction: 99.9 becomes 99. Converting a float to an integer does just that."};
  }
  if (offset_is(-1.5)) {
    return Finding{"rounding", "The weights are right, but each of the three terms loses its fraction before the sum.",
                   "Add the terms as floats, and convert only the sum."};
  }
  return std::nullopt;
}

/// Fits a weighted sum of the channels to the output. Where one fits, its weights and offset name the mistake.
std::optional<Finding> wrong_sum(const Evidence& evidence) {
  constexpr double kWorstRounding = 2;
  const std::optional<Fit> fit = fit_weights(evidence.test.array(0), evidence.output);
  if (!fit || fit->worst > kWorstRounding || has_weights(*fit, {0, 0, 0, 0})) return std::nullopt;
  if (has_weights(*fit, kWeights)) return wrong_rounding(*fit);

  const std::string found = fmt::format("Your greys are {}, not {} R + {} G + {} B.", formula_of(*fit), course::kRed,
                                        course::kGreen, course::kBlue);
  if (has_weights_in_any_order(*fit)) {
    return Finding{"channels-swapped", found + " The weights are right, but on the wrong channels.",
                   "In these pixels x is red, y is green, z is blue and w is alpha."};
  }
  return Finding{"wrong-weights", found, "Use the three weights exactly as given."};
}

std::optional<Finding> signed_bytes(const Evidence& evidence) {
  const Array& rgba = evidence.test.array(0);
  for (size_t i = 0; i < evidence.output.size(); ++i) {
    double grey = 0;
    for (int c = 0; c < kChannels; ++c) {
      const double value = rgba.get(i * kChannels + c);
      grey += kWeights.at(c) * (value > 127 ? value - 256 : value);
    }
    // What a negative float becomes as an unsigned char is undefined, so those pixels say nothing.
    if (grey >= 0 && std::abs(evidence.output.get(i) + 0.5 - grey) > 0.51) return std::nullopt;
  }
  if (evidence.output.size() < kFewestPixels) return std::nullopt;
  return Finding{"signed-bytes", "Channel values above 127 were read as negative numbers.",
                 "A char holds -128 to 127. Pixels are unsigned char, or uchar4."};
}

const Registration kGreyscale({.mistakes = {wrong_sum, signed_bytes}});

}  // namespace
}  // namespace lab::greyscale
