#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "grader/exercise/signature.h"
#include "grader/exercise/tones.h"
#include "grader/support/text.h"

namespace lab::histogram {
namespace {

constexpr size_t kBins = 256;

/// The picture as the window of exercise 10 leaves it.
Case case_from_picture(const PictureInput& input) {
  Case test = case_with(*input.signature, {stretched(tones_of(input.picture), Scalar::kU8)});
  test.canvas = {input.picture.shape.rows, input.picture.shape.cols};
  return test;
}

double total_of(const Array& bins) {
  double total = 0;
  for (size_t bin = 0; bin < kBins; ++bin) total += bins.get(bin);
  return total;
}

Showing show(const PictureInput& input, const Compute& compute) {
  const Case test = case_from_picture(input);
  const Array bins = compute(test);
  const double total = total_of(bins);
  size_t median = 0;
  for (double below = bins.get(0); 2 * below < total;) below += bins.get(++median);
  // The right histogram sets the scale, so that a wrong one can be laid beside it.
  return {.picture = tone_chart(bins, largest_in(counts_of(test.array(0)))),
          .text = fmt::format("Your bins hold {}, and half of them are at level {} or below.\n",
                              counted(static_cast<uint64_t>(total), "pixel"), median)};
}

/// Whether `fits` holds for what each bin has and what it should have.
template <typename Fits>
bool each_bin(const Evidence& evidence, Fits fits) {
  for (size_t bin = 0; bin < kBins; ++bin) {
    if (!fits(evidence.output.get(bin), evidence.expected.best.get(bin))) return false;
  }
  return true;
}

std::string total_text(const Evidence& evidence) {
  return fmt::format("The bins add up to {}, but there are {}",
                     grouped(static_cast<uint64_t>(total_of(evidence.output))),
                     counted(evidence.test.array(0).size(), "pixel"));
}

std::optional<Finding> not_cleared(const Evidence& evidence) {
  const double rubbish = evidence.test.output().array.get(0);
  if (!each_bin(evidence, [&](double has, double right) { return has == right || has == rubbish + right; }) ||
      each_bin(evidence, [&](double has, double right) { return has == right || has == rubbish; })) {
    return std::nullopt;
  }
  const size_t first = std::find(evidence.wrong.begin(), evidence.wrong.end(), true) - evidence.wrong.begin();
  return Finding{"not-cleared",
                 fmt::format("From bin {} on, the right counts were added to the rubbish that d_bins held.", first),
                 "Set all 256 bins to zero first. cudaMemset counts bytes, and a bin has four."};
}

std::optional<Finding> overflowed(const Evidence& evidence) {
  for (const int bits : {8, 16}) {
    if (!each_bin(evidence, [&](double has, double right) { return has == std::fmod(right, 1 << bits); })) continue;
    return Finding{"overflow", fmt::format("The counts start again from 0 at {}.", grouped(1U << bits)),
                   fmt::format("A counter of {} bits is too narrow: one bin may get every pixel.", bits)};
  }
  return std::nullopt;
}

std::optional<Finding> bins_missed(const Evidence& evidence) {
  constexpr double kBeyondChance = 8;  // So many pixels that are skipped would not empty each of their bins.
  const auto& wrong = evidence.wrong;
  const size_t first = std::find(wrong.begin(), wrong.end(), true) - wrong.begin();
  const size_t last = wrong.rend() - std::find(wrong.rbegin(), wrong.rend(), true) - 1;
  if (total_of(evidence.expected.best) - total_of(evidence.output) < kBeyondChance ||
      !each_bin(evidence, [](double has, double right) { return has == right || has == 0; })) {
    return std::nullopt;
  }
  return Finding{"bins-missed",
                 fmt::format("{} stayed at 0, {}. The others are right.",
                             counted(std::count(wrong.begin(), wrong.end(), true), "bin"),
                             first == last ? fmt::format("bin {}", first) : fmt::format("from {} to {}", first, last)),
                 "Which thread adds each of the 256 bins to d_bins? A block may have fewer threads than that."};
}

std::optional<Finding> nothing_counted(const Evidence& evidence) {
  if (total_of(evidence.output) > 0) return std::nullopt;
  return Finding{"nothing-counted", "Every bin is 0.",
                 "Do the counts reach d_bins, and is it cleared before the launch, not after?"};
}

std::optional<Finding> start_only(const Evidence& evidence) {
  Array start = evidence.test.array(0);
  const double total = total_of(evidence.output);
  if (total >= start.size() || largest_in(evidence.expected.best) == start.size()) return std::nullopt;
  start.shape.cols = static_cast<size_t>(total);
  if (counts_of(start) != evidence.output) return std::nullopt;
  return Finding{"pixels-missed", total_text(evidence) + ": only the first ones were counted.",
                 "Does the grid cover every pixel, or else does each thread stride on to the end?"};
}

std::optional<Finding> too_few(const Evidence& evidence) {
  if (!each_bin(evidence, std::less_equal())) return std::nullopt;
  return Finding{"lost-updates", total_text(evidence) + ". No bin is too high, so counts were lost.",
                 "When two threads add to a bin at once, only an atomic keeps both. If all your additions are atomic, "
                 "is each pixel read, and is each block's count added to d_bins, not stored over it?"};
}

std::optional<Finding> too_many(const Evidence& evidence) {
  const double rubbish = evidence.test.output().array.get(0);
  if (!each_bin(evidence, [&](double has, double right) { return has >= right && has < rubbish; })) return std::nullopt;
  if (std::count(evidence.wrong.begin() + 1, evidence.wrong.end(), true) == 0) {
    return Finding{"overcounted", total_text(evidence) + ". All the extra ones are in bin 0.",
                   "Does a thread that is past the end count a pixel of 0? It should count nothing."};
  }
  return Finding{"overcounted", total_text(evidence) + ". No bin is too low, so some were counted more than once.",
                 "Is the stride that of the whole grid? Does just one thread of a block hand in each bin?"};
}

const Registration kHistogram({
    .case_from_picture = case_from_picture,
    .show = show,
    .mistakes = {not_cleared, nothing_counted, overflowed, bins_missed, start_only, too_few, too_many},
});

}  // namespace
}  // namespace lab::histogram
