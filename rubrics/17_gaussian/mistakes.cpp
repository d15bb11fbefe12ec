#include "rubrics/17_gaussian/mistakes.h"

#include <fmt/format.h>

#include <cmath>

#include "rubrics/shared/filters/mistakes.h"

namespace lab::filters {
namespace {

/// The one mask that a pass down the columns and one along the rows amount to. Each is given as a row.
Plane both_passes(const Plane& down, const Plane& along) {
  return make_plane(down.cols, along.cols, [&](int i, int j) { return down.at(0, i) * along.at(0, j); });
}

/// The one row that two passes in the same direction amount to.
Plane twice(const Plane& weights) {
  Plane sum{1, 2 * weights.cols - 1};
  for (int i = 0; i < weights.cols; ++i) {
    for (int j = 0; j < weights.cols; ++j) sum.at(0, i + j) += weights.at(0, i) * weights.at(0, j);
  }
  return sum;
}

std::vector<Suspect> wrong_passes(const Plane& weights) {
  const char* chain = "The second pass must read what the first one wrote, and write d_out. Does it read d_in instead?";
  const char* directions = "One pass steps through the columns of a row, and the other through the rows of a column.";
  return {
      {weights, {"pass-missing", "The picture is blurred along its rows, but not down its columns.", chain}},
      {transposed(weights),
       {"pass-missing", "The picture is blurred down its columns, but not along its rows.", chain}},
      {twice(weights), {"pass-missing", "Both passes blur along the rows.", directions}},
      {transposed(twice(weights)), {"pass-missing", "Both passes blur down the columns.", directions}},
      {{1, 1, {1}},
       {"input-copied", "d_out is a copy of d_in.", "Does each pass add up its neighbours, and store that sum?"}},
  };
}

void add_wrong_weights(const Blur& blur, std::vector<Suspect>& suspects) {
  const auto add = [&](const Plane& weights, const char* kind, const std::string& message, const char* advice) {
    suspects.push_back({both_passes(weights, weights), {kind, message, advice}});
  };
  const auto [sigma, radius] = blur;
  const char* formula = "The weight at offset i is exp(-i * i / (2 * sigma * sigma)), with the brackets just so.";
  const std::map<std::string, double> divisors = {{"sigma * sigma", sigma * sigma},
                                                  {"2 * sigma", 2 * sigma},
                                                  {"2 * sigma * 2 * sigma", 4 * sigma * sigma},
                                                  {"2, and then multiplied by sigma * sigma", 2 / (sigma * sigma)}};
  for (const auto& [text, divisor] : divisors) {
    add(gaussian_weights(std::sqrt(divisor / 2), radius), "wrong-sigma",
        fmt::format("The blur has the wrong width: in your weights, -i * i is divided by {}.", text), formula);
  }

  const Plane halved_as_integers = make_plane(1, 2 * radius + 1, [&](int /*row*/, int i) {
    const int half_square = (i - blur.radius) * (i - blur.radius) / 2;
    return std::exp(-half_square * blur.sigma * blur.sigma);
  });
  add(scaled(halved_as_integers, 1 / sum_of(halved_as_integers)), "wrong-sigma",
      "The blur has the wrong width: in your weights, -i * i is divided by 2 as an integer, and then multiplied by "
      "sigma * sigma.",
      formula);

  const std::vector<double> wide = bell_curve(sigma, 2 * radius).values;
  const Plane lopsided{1, 2 * radius + 1, {wide.begin() + 2 * radius, wide.end()}};
  add(scaled(lopsided, 1 / sum_of(lopsided)), "mask-off-centre",
      "The curve has its peak at the first weight, not the middle one.",
      "The formula takes the offset from the centre, -radius to radius, and not the index into the array.");

  const Plane weights = gaussian_weights(sigma, radius);
  Plane short_of_one = weights;
  short_of_one.values.back() = 0;
  add(scaled(short_of_one, 1 / sum_of(short_of_one)), "weights-missing", "The last weight of each pass is left out.",
      "From -radius to radius there are 2 * radius + 1 weights. Does each loop take in both ends?");
  add(make_plane(1, weights.cols, [&](int /*row*/, int i) { return i < weights.cols / 4 ? weights.at(0, i) : 0; }),
      "weights-missing", "Only the first quarter of the weights reached the device.",
      "The size of a copy is in bytes, and a float has four.");
}

}  // namespace

std::optional<Finding> wrong_blur(const Evidence& evidence) {
  const Blur blur = blur_of(evidence.test);
  const Plane weights = gaussian_weights(blur.sigma, blur.radius);
  Inquiry inquiry{both_passes(weights, weights),
                  wrong_passes(weights),
                  {"not-normalised", "",
                   "The weights of a pass must add up to 1. Divide each by the sum of all 2 * radius + 1 of them: the "
                   "textbook's factor of 1 / (sigma * sqrt(2 pi)) is right only for a curve that is never cut off."}};
  add_wrong_weights(blur, inquiry.suspects);
  return diagnose(evidence, std::move(inquiry));
}

}  // namespace lab::filters
