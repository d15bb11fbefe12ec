#include "rubrics/shared/convolution/convolution.h"

#include <fmt/format.h>

#include <cmath>

#include "grader/exercise/limits.h"
#include "grader/support/text.h"
#include "rubrics/shared/convolution/mask_file.h"
#include "rubrics/shared/convolution/masks.h"
#include "rubrics/shared/filters/showing.h"

namespace lab::filters {
namespace {

constexpr size_t kMaskBuffer = 2;

/// No weight is near 0, so none can be left out unnoticed, and no two are alike, so none can take another's place.
Plane random_mask(Random& random, int rows, int cols) {
  return make_plane(rows, cols, [&](int /*i*/, int /*j*/) {
    const double size = random.real(0.25, 1);
    return random.between(0, 2) == 0 ? -size : size;
  });
}

/// Both signs, zeros, and sizes far apart: nothing may be clamped to 0 .. 1, or pass through a narrower type.
Case extremes(Random& random) {
  const Array values = with_both_signs({0, 1, 255, 65535, 1e-12, 1e12});
  const auto pick = [&](int /*row*/, int /*col*/) { return values.get(random.between(0, values.size() - 1)); };
  const Plane picture = make_plane(19, 23, pick);
  return convolution_case("extremes", group::kExtremes, picture, {3, 3, {0, -1e-6, 2, 1e6, 0, -1, 0.5, 3, -1e3}});
}

std::vector<Case> cases(Random& random) {
  // The emulator's time goes with pixels times weights, so the largest masks get small pictures.
  using Sides = std::pair<int, int>;
  const auto any_side = [&] { return static_cast<int>(2 * random.between(1, kMaxMaskSide / 2) + 1); };
  const std::map<std::string, Sides> masks = {{"one", {3, 3}},
                                              {"tiny-wide", {3, 3}},
                                              {"tiny-tall", {15, 15}},
                                              {"row", {3, 9}},
                                              {"column", {9, 3}},
                                              {"wide", {15, 15}},
                                              {"tall", {any_side(), any_side()}},
                                              {"even", {5, 5}},
                                              {"large", {3, 5}},
                                              {"one-weight", {1, 1}},
                                              {"mask-row", {1, 13}},
                                              {"mask-column", {11, 1}},
                                              {"medium", {7, 5}}};
  std::vector<Size> sizes = grid_sizes(random);
  sizes.insert(sizes.end(), {{"one-weight", group::kUneven, 7, 9},
                             {"mask-row", group::kUneven, 19, 37},
                             {"mask-column", group::kUneven, 37, 19},
                             {"medium", group::kUneven, random.prime_from(140, 150), random.prime_from(160, 180)}});

  std::vector<Case> all = {extremes(random)};
  for (const Size& size : sizes) {
    const Plane picture = plane_of(random_array(random, Scalar::kF32, {size.rows, size.cols}, 0, 1));
    const auto [rows, cols] = masks.at(size.name);
    all.push_back(convolution_case(size.name, size.group, picture, random_mask(random, rows, cols)));
  }
  add_further_cases(all, grid_series_and_limits(), "pixel", [&](Shape shape) {
    const Plane picture = plane_of(random_array(random, Scalar::kF32, shape, 0, 1));
    return convolution_case("", {}, picture, random_mask(random, shape == kSmallPicture ? 1 : 5, 3));
  });
  const Plane picture = plane_of(random_array(random, Scalar::kF32, {9, 11}, 0, 1));
  Plane mask = random_mask(random, 3, 3);
  add_to_series(all, convolution_case("", {}, picture, mask));
  mask.values.back() += 1;
  add_to_series(all, convolution_case("", {}, picture, mask));
  for (double& weight : mask.values) weight *= 1e-9;
  add_to_series(all, convolution_case("", {}, picture, mask));
  return all;
}

/// The mask is full and has no pattern, so that the counts are those of the method and not of a shortcut.
Case counted_case(const PictureInput& input) {
  Random fixed(0);
  const Plane mask = random_mask(fixed, kCountedMaskSide, kCountedMaskSide);
  return convolution_case("", group::kLarge, grey_of(input.picture), scaled(mask, 1 / sum_of(mask)));
}

/// Summed in any order, fused or not, each of n products is rounded at most n times, by 2^-24 of the sum's size each
/// time. Twice that is allowed, and a trifle for products that underflow.
Expected reference(const Case& test) {
  const Plane picture = plane_of(test.array(0));
  const Plane mask = plane_of(test.array(kMaskBuffer));
  const Plane exact = correlate(picture, mask);
  const Plane size = correlate(absolute(picture), absolute(mask));
  Expected expected(test.output().array);
  for (size_t i = 0; i < exact.values.size(); ++i)
    expected.set_within(i, exact.values[i], mask.values.size() * 0x1p-23 * size.values[i] + 1e-30);
  return expected;
}

}  // namespace

Case convolution_case(std::string name, std::string_view group, const Plane& picture, const Plane& mask) {
  Array input = array_of(picture);
  const Shape shape = input.shape;
  return {std::move(name), group,
          fmt::format("a {} x {} picture, with a mask of {} and {}", shape.cols, shape.rows, counted(mask.rows, "row"),
                      counted(mask.cols, "column")),
          Job{{{"d_in", Role::kInput, Memory::kDevice, std::move(input)},
               output_buffer("d_out", Memory::kDevice, Scalar::kF32, shape),
               {"h_mask", Role::kInput, Memory::kHost, array_of(mask)}}},
          Canvas{shape.rows, shape.cols}};
}

Exercise convolution_exercise(Exercise exercise, const std::string& default_mask) {
  exercise.cases = cases;
  exercise.case_from_picture = counted_case;
  exercise.reference = reference;
  exercise.show = [default_mask](const PictureInput& input, const Compute& compute) {
    return show_convolution(input, compute, default_mask);
  };
  exercise.instructions_per_cell = uint64_t{100} * kMaxMaskSide * kMaxMaskSide;
  return exercise;
}

}  // namespace lab::filters
