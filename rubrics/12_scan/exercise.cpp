#include <algorithm>
#include <cmath>

#include "grader/exercise/signature.h"
#include "grader/exercise/tones.h"
#include "grader/support/picture/picture.h"

namespace lab::scan {
namespace {

uint32_t word(const Array& array, size_t i) { return static_cast<uint32_t>(array.get(i)); }

/// The picture's window, cut into 65,536 levels: fine enough to lose no tone of a 16-bit picture.
Array levels_of(const PictureInput& input) { return stretched(tones_of(input.picture), Scalar::kU16); }

Case case_from_picture(const PictureInput& input) {
  const Array levels = levels_of(input);
  Case test = case_with(*input.signature, {counts_of(levels)});
  test.description = "the picture's 65,536 bins";
  test.canvas = {levels.shape.rows, levels.shape.cols};
  return test;
}

Array histogram_chart(const Array& picture) {
  const Array bins = counts_of(picture);
  return tone_chart(bins, largest_in(bins));
}

Showing show(const PictureInput& input, const Compute& compute) {
  const Array levels = levels_of(input);
  const Case test = case_from_picture(input);
  const Array darker = compute(test);

  // The brightest pixels become white. Their rank is worked out here, so that one wrong sum spoils only its own level.
  const Array& bins = test.array(0);
  const double brightest_rank = std::max(1.0, levels.size() - bins.get(bins.size() - 1));
  const auto equalised = [&](size_t level) {
    return std::min(255.0, std::round(255 * darker.get(level) / brightest_rank));
  };
  Array picture(Scalar::kU8, levels.shape);
  for (size_t i = 0; i < picture.size(); ++i) picture.set(i, equalised(word(levels, i)));
  Array curve(Scalar::kU32, {1, 256});
  for (size_t level = 0; level < curve.size(); ++level) curve.set(level, darker.get(257 * level));

  const Array windowed = stretched(tones_of(input.picture), Scalar::kU8);
  return {.picture = picture,
          .extras = {{"windowed", windowed},
                     {"histogram", histogram_chart(windowed)},
                     {"cumulative", tone_chart(curve, levels.size())},
                     {"equalised_histogram", histogram_chart(picture)}},
          .input = to_8_bit(tones_of(input.picture), 1)};
}

const Registration kScan({
    .case_from_picture = case_from_picture,
    .show = show,
});

}  // namespace
}  // namespace lab::scan
