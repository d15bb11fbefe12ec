#include "rubrics/shared/convolution/masks.h"

#include <fmt/format.h>

#include <cmath>

#include "grader/support/errors.h"
#include "grader/support/files.h"
#include "grader/support/text.h"
#include "rubrics/shared/convolution/convolution.h"
#include "rubrics/shared/convolution/mask_file.h"
#include "rubrics/shared/filters/showing.h"

namespace lab::filters {
namespace {

constexpr const char* kOption = "--mask";
constexpr const char* kNames = "prewitt, sobel, sharpen, emboss or shake";
constexpr size_t kMaxFileBytes = 64 * kKilobyte;

using Filter = std::function<Plane(const Plane& picture, const Plane& mask)>;

/// For values of either sign: 0 becomes the middle grey.
Array drawn_signed(Plane plane) {
  for (double& value : plane.values) value += 128.0 / 255;
  return drawn({plane});
}

/// `across` finds the slope from left to right. Turned on its side, it finds the slope downwards.
Showing show_edges(const Array& picture, const Filter& filter, const Plane& across) {
  constexpr double kGain = 2;  // A step of half the range of greys is drawn white.
  const double step = sum_of(absolute(across)) / 2;
  const Plane grey = grey_of(picture);
  const Plane dx = scaled(filter(grey, across), 1 / step);
  const Plane dy = scaled(filter(grey, transposed(across)), 1 / step);
  const Plane length = make_plane(
      grey.rows, grey.cols, [&](int row, int col) { return kGain * std::hypot(dx.at(row, col), dy.at(row, col)); });
  return {.picture = drawn({length}),
          .extras = {{"dx", drawn_signed(dx)}, {"dy", drawn_signed(dy)}},
          .text = "Two calls found the slopes dx and dy. The output is the length of (dx, dy).\n",
          .input = drawn({grey})};
}

/// What the weights add up to says how the result is best seen.
Showing show_filtered(const Array& picture, const Filter& filter, const Plane& mask) {
  const double sum = sum_of(mask);
  const std::string text = fmt::format("The mask has {} and {}, and its weights add up to ", counted(mask.rows, "row"),
                                       counted(mask.cols, "column"));
  // Weights that were typed with few digits do not cancel exactly.
  if (std::abs(sum) < 0.5 && std::abs(sum) <= 0.02 * sum_of(absolute(mask))) {
    const Plane grey = grey_of(picture);
    return {.picture = drawn_signed(filter(grey, mask)),
            .text = text + "about 0, so 0 is drawn as middle grey.\n",
            .input = drawn({grey})};
  }
  const std::vector<Plane> channels = channels_of(picture);
  return {.picture = drawn(channels, [&](const Plane& channel) { return scaled(filter(channel, mask), 1 / sum); }),
          .text = text +
                  (std::abs(sum - 1) < 1e-4 ? "1.\n" : fmt::format("{:.5g}, so the result is divided by that.\n", sum)),
          .input = drawn(channels)};
}

Plane mask_named(const std::string& name) {
  constexpr int kShake = 9;
  if (name == "sharpen") return {3, 3, {0, -1, 0, -1, 5, -1, 0, -1, 0}};
  if (name == "emboss") return {3, 3, {-1, -1, 0, -1, 0, 1, 0, 1, 1}};
  if (name == "shake") return make_plane(kShake, kShake, [](int i, int j) { return i == j ? 1.0 / kShake : 0; });
  std::error_code unreadable;
  if (!fs::exists(name, unreadable)) {
    throw UsageError(
        printable(fmt::format("{} takes {}, or a text file of weights. \"{}\" is neither.", kOption, kNames, name)));
  }
  return parse_mask(read_file(name, kMaxFileBytes), shown(name));
}

}  // namespace

Showing show_convolution(const PictureInput& input, const Compute& compute, const std::string& default_mask) {
  const auto given = input.options.find(kOption);
  const std::string& name = given == input.options.end() ? default_mask : given->second;
  const Filter filter = [&](const Plane& picture, const Plane& mask) {
    return plane_of(compute(convolution_case("", group::kLarge, picture, mask)));
  };
  if (name == "prewitt") return show_edges(input.picture, filter, {3, 3, {-1, 0, 1, -1, 0, 1, -1, 0, 1}});
  if (name == "sobel") return show_edges(input.picture, filter, {3, 3, {-1, 0, 1, -2, 0, 2, -1, 0, 1}});
  return show_filtered(input.picture, filter, mask_named(name));
}

}  // namespace lab::filters
