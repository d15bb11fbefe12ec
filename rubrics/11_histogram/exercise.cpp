#include <fmt/format.h>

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

const Registration kHistogram({
    .case_from_picture = case_from_picture,
    .show = show,
});

}  // namespace
}  // namespace lab::histogram
