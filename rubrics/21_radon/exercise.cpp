#include <fmt/format.h>

#include "grader/exercise/limits.h"
#include "grader/support/text.h"
#include "rubrics/21_radon/bands.h"
#include "rubrics/shared/clavicle/shoulder.h"
#include "rubrics/shared/filters/showing.h"

namespace lab::bones {
namespace {

/// A texture rounds each of its two weights to 1 / 256, and neighbours differ by up to twice the largest value. Floats
/// err far less. Two more samples allow for those at the ends of a ray, which may or may not touch the picture.
constexpr double kErrorOfSample = 1.0 / 128;

constexpr size_t kLongestPicture = 2048;

Case rays_case(std::string name, std::string_view group, const Array& image, size_t angles, size_t bins) {
  return {std::move(name), group,
          fmt::format("your_radon with a {} x {} picture, and {} of {}", image.shape.cols, image.shape.rows,
                      counted(angles, "angle"), counted(bins, "bin")),
          Job{{{"d_image", Role::kInput, Memory::kDevice, image},
               output_buffer("d_sinogram", Memory::kDevice, Scalar::kF32, {angles, bins})}}};
}

Case shoulder_case(const Shoulder& side) {
  return rays_case("", group::kLarge, filters::array_of(side.edges), shoulder::kAngles, shoulder::kBins);
}

std::vector<Case> cases(Random& random) {
  std::vector<Case> all = bands_cases(random);
  const auto add = [&](const char* name, std::string_view group, Shape shape, size_t angles, size_t bins) {
    all.push_back(rays_case(name, group, random_array(random, Scalar::kF32, shape, -1, 1), angles, bins));
  };
  add("one", group::kUneven, {1, 1}, 1, 1);
  add("tiny", group::kUneven, {3, 5}, 4, 7);
  add("many-angles", group::kUneven, {2, 3}, kMostRays, 2);
  add("many-bins", group::kUneven, {random.prime_from(1025, 1100), 1}, 2, kMostRays);
  add("wide", group::kUneven, {13, random.prime_from(37, 47)}, 11, 53);
  add("tall", group::kUneven, {random.prime_from(37, 47), 14}, 13, 22);  // Too few bins for the whole picture.
  add("even", group::kEven, {16, 32}, 8, 64);
  add("large", group::kLarge, {random.prime_from(601, 640), 503}, 7, 401);
  const Plane full = filters::make_plane(9, 9, [](int row, int /*col*/) { return row < 5 ? 1 : -1; });
  all.push_back(rays_case("extremes", group::kExtremes, filters::array_of(full), 12, 15));
  add("longest-rows", group::kExtremes, {1, kLongestPicture}, 2, 3);
  add("longest-columns", group::kExtremes, {kLongestPicture, 1}, 2, 3);
  const Plane largest =
      filters::make_plane(kLongestPicture, kLongestPicture, [](int /*row*/, int /*col*/) { return 1; });
  all.push_back(rays_case("longest-diagonal", group::kExtremes, filters::array_of(largest), 4, 1));
  // The rays in the corners miss the picture.
  constexpr Shape kFewRays{8, 64};
  add("", {}, {1, 1}, kFewRays.rows, kFewRays.cols);
  all.back() = enlarged(all.back(), "limit", kFewRays, {kMostRays, kMostRays}, "bin");
  return all;
}

Rays rays_of(const Case& test) {
  const Shape& shape = test.output().array.shape;
  return radon(filters::plane_of(test.array(0)), shape.rows, shape.cols);
}

double largest_in(const Plane& plane) {
  double largest = 0;
  for (const double value : plane.values) largest = std::max(largest, std::abs(value));
  return largest;
}

Expected reference(const Case& test) {
  if (is_bands_case(test)) return best_bands(test);
  const auto [sums, samples] = rays_of(test);
  const double error = kErrorOfSample * largest_in(filters::plane_of(test.array(0)));
  Expected expected(test.output().array);
  for (size_t i = 0; i < sums.values.size(); ++i)
    expected.set_within(i, sums.values[i], (samples.values[i] + 2) * error);
  return expected;
}

/// The edges with the axis on them, above their sinogram. Adds a line to `text`.
Array show_side(const char* name, const Shoulder& side, const Compute& compute, std::string& text) {
  using namespace shoulder;
  const Plane sinogram = filters::plane_of(compute(shoulder_case(side)));
  // The second function gets the right sinogram, whatever the first one made.
  const Plane right = radon(side.edges, kAngles, kBins).sums;
  const Case second = bands_case("", group::kLarge, filters::array_of(right), kMinWidth, kMaxWidth);
  const Array output = compute(second);
  std::vector<Band> bands(kAngles);
  for (int row = 0; row < kAngles; ++row) bands[row] = allowed_band(second, output, row).value_or(Band{});

  const Axis axis = main_axis(right, bands);
  text += fmt::format("On the {}, the best band lies at {:g} degrees, and is {} pixels wide.\n", name,
                      degrees_of(axis.row, kAngles), axis.band.lower - axis.band.upper);
  const Plane rays = snake_on(axis, 0);
  const Plane middle = filters::make_plane(1, kPoints, [&](int, int i) { return (rays.at(0, i) + rays.at(1, i)) / 2; });
  const Array top = drawn_patch(around_grey(side.edges, 1), {{rays, {0.1, 0.6, 1}}, {middle, {1, 0.75, 0}}});
  const Plane stretched = filters::make_plane(kZoom * kAngles, top.shape.cols, [&](int row, int col) {
    return sinogram.at(row / kZoom, col * kBins / top.shape.cols);
  });
  // No ray at a clavicle's angle has many more samples than the patch has columns.
  return above(top, filters::drawn(std::vector(3, around_grey(stretched, 0.6 * kCols))));
}

Showing show(const PictureInput& input, const Compute& compute) {
  const auto [left, right] = shoulders_of(input.picture);
  Showing showing{.input = beside(drawn_patch(around_grey(left.edges, 1)), drawn_patch(around_grey(right.edges, 1)))};
  const Array first = show_side("left", left, compute, showing.text);
  showing.picture = beside(first, show_side("right", right, compute, showing.text));
  return showing;
}

const Registration kRadon({
    .cases = cases,
    .case_from_picture = [](const PictureInput& input) { return shoulder_case(shoulders_of(input.picture)[1]); },
    .reference = reference,
    .compare =
        [](const Case& test, const Expected& expected, const Array& output) {
          return (is_bands_case(test) ? worse_bands : outside_range)(test, expected, output);
        },
    .show = show,
    .mistakes = {explain_bands},
});

}  // namespace
}  // namespace lab::bones
