#include <fmt/format.h>

#include "grader/exercise/limits.h"
#include "grader/exercises/04_greyscale/mistakes.h"
#include "grader/picture/picture.h"

namespace lab::greyscale {
namespace {

/// In floats the sum errs by under 0.0001, in any order and fused or not. A weight that is off by 0.0001 moves a bright
/// pixel by 0.025.
constexpr double kTolerance = 0.001;

Case make_case(std::string name, std::string_view group, const Array& rgba) {
  const Shape shape{rgba.shape.rows, rgba.shape.cols};
  return {std::move(name), group, fmt::format("a {} x {} picture", shape.cols, shape.rows),
          Job{{{"d_rgbaImage", Role::kInput, Memory::kDevice, rgba},
               output_buffer("d_greyImage", Memory::kDevice, Scalar::kU8, shape),
               {"h_rgbaImage", Role::kSpareInput, Memory::kHost, rgba}}},
          Canvas{shape.rows, shape.cols}};
}

/// Every mix of the darkest, middle and brightest levels, alpha included.
Case extremes() {
  constexpr std::array kLevels = {0, 1, 127, 128, 255};
  constexpr size_t kPairs = kLevels.size() * kLevels.size();
  Array rgba(Scalar::kU8, {kPairs, kPairs, 4});
  for (size_t pixel = 0; pixel < rgba.shape.cells(); ++pixel) {
    size_t digits = pixel;
    for (size_t c = 0; c < 4; ++c, digits /= kLevels.size())
      rgba.set(4 * pixel + c, kLevels.at(digits % kLevels.size()));
  }
  return make_case("extremes", group::kExtremes, rgba);
}

std::vector<Case> cases(Random& random) {
  std::vector<Case> all = {extremes()};
  for (const Size& size : grid_sizes(random)) {
    all.push_back(
        make_case(size.name, size.group, random_array(random, Scalar::kU8, {size.rows, size.cols, 4}, 0, 256)));
  }
  add_grid_series_and_limits(all, "pixel", [&](Shape shape) {
    return make_case("", {}, random_array(random, Scalar::kU8, {shape.rows, shape.cols, 4}, 0, 256));
  });
  return all;
}

Expected reference(const Case& test) {
  const Array& rgba = test.array(0);
  Expected expected(test.output().array);
  for (size_t pixel = 0; pixel < rgba.shape.cells(); ++pixel) {
    double thousandths = 0;
    for (size_t c = 0; c < 3; ++c) thousandths += kThousandths.at(c) * rgba.get(4 * pixel + c);
    // The sliver keeps 99.999 + 0.001, and 100.001 - 0.001, from coming out just under 100 in doubles.
    expected.set_floor_within(pixel, thousandths / 1000 + 1e-9, kTolerance);
  }
  return expected;
}

const Registration kGreyscale({
    .folder = "04_greyscale",
    .title = "Pixels, block sizes and the limit of 1024",
    .entry_point = "your_rgba_to_greyscale",
    .cell_noun = "pixel",
    .cases = cases,
    .case_from_picture =
        [](const PictureInput& input) { return make_case("", group::kLarge, to_8_bit(input.picture, 4)); },
    .reference = reference,
    .mistakes = {wrong_sum, signed_bytes},
});

}  // namespace
}  // namespace lab::greyscale
