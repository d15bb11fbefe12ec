#include "rubrics/21_radon/bands.h"

#include <fmt/format.h>

#include <cmath>

#include "grader/exercise/limits.h"
#include "grader/support/text.h"

namespace lab::bones {
namespace {

/// A score is one subtraction, which errs by 6e-8 of its result.
constexpr double kTolerance = 1e-6;

int min_width(const Case& test) { return static_cast<int>(test.job.parameters[0]); }
int max_width(const Case& test) { return static_cast<int>(test.job.parameters[1]); }

Band band_in(const Array& bands, size_t row) {
  return {static_cast<int>(bands.get(2 * row)), static_cast<int>(bands.get(2 * row + 1))};
}

bool is_as_good(const Plane& sinogram, int row, Band band, Band best) {
  const double most = score_of(sinogram, row, best);
  return score_of(sinogram, row, band) >= most - kTolerance * std::abs(most);
}

}  // namespace

Case bands_case(std::string name, std::string_view group, const Array& sinogram, size_t min_width, size_t max_width) {
  const Shape& shape = sinogram.shape;
  return {std::move(name), group,
          fmt::format("your_best_bands with {} of {}, and widths {} to {}", counted(shape.rows, "angle"),
                      counted(shape.cols, "bin"), min_width, max_width),
          Job{{{"d_sinogram", Role::kInput, Memory::kDevice, sinogram},
               output_buffer("d_bands", Memory::kDevice, Scalar::kI32, {1, shape.rows, 2})},
              {static_cast<double>(min_width), static_cast<double>(max_width)}}};
}

std::vector<Case> bands_cases(Random& random) {
  const auto noise = [&](size_t angles, size_t bins) {
    return random_array(random, Scalar::kF32, {angles, bins}, -50, 50);
  };
  // In every other row the sums rise from bin to bin, so that each score is negative. The rest are full of ties.
  const Plane awkward = filters::make_plane(8, 70, [&](int row, int bin) {
    return row % 2 == 0 ? bin + random.real(0, 1) : static_cast<double>(random.between(0, 2));
  });
  // Its one score is positive, or any mistake here would look like one with negative scores.
  const Plane single{1, 2, {random.real(1, 50), random.real(-50, 0)}};
  std::vector<Case> all = {bands_case("bands-one", group::kUneven, filters::array_of(single), 1, 5),
                           bands_case("bands-few", group::kUneven, noise(3, 7), 2, 3),
                           bands_case("bands-even", group::kEven, noise(4, 128), 8, 16),
                           bands_case("bands-extremes", group::kExtremes, filters::array_of(awkward), 2, 6)};
  all.push_back(bands_case("bands-long", group::kUneven, noise(3, random.prime_from(1500, 1700)), 4, 6));
  all.push_back(bands_case("bands-many", group::kUneven, noise(67, random.prime_from(131, 151)), 3, 5));
  const Shape few{8, kMostRays};
  all.push_back(
      enlarged(bands_case("", {}, noise(few.rows, few.cols), 1, 2), "bands-limit", few, {kMostRays, kMostRays}, "bin"));
  all.back().job.buffers[1].enlarged = {1, kMostRays, 2};
  return all;
}

std::optional<Band> allowed_band(const Case& test, const Array& output, int row) {
  const Band band = band_in(output, row);
  const int bins = static_cast<int>(test.array(0).shape.cols);
  if (band.upper < 0 || band.lower <= band.upper || band.lower >= bins) return std::nullopt;
  const int width = band.lower - band.upper;
  return width >= min_width(test) && width <= max_width(test) ? std::optional(band) : std::nullopt;
}

Expected best_bands(const Case& test) {
  const Plane sinogram = filters::plane_of(test.array(0));
  Expected expected(test.output().array);
  for (size_t row = 0; row < expected.best.shape.cols; ++row) {
    const Band band = best_band(sinogram, row, min_width(test), max_width(test));
    expected.best.set(2 * row, band.upper);
    expected.best.set(2 * row + 1, band.lower);
  }
  expected.low = expected.high = expected.best;
  return expected;
}

CellMask worse_bands(const Case& test, const Expected& expected, const Array& output) {
  const Plane sinogram = filters::plane_of(test.array(0));
  CellMask wrong(sinogram.rows);
  for (int row = 0; row < sinogram.rows; ++row) {
    const std::optional<Band> band = allowed_band(test, output, row);
    wrong[row] = !band || !is_as_good(sinogram, row, *band, band_in(expected.best, row));
  }
  return wrong;
}

std::optional<Finding> explain_bands(const Evidence& evidence) {
  const Case& test = evidence.test;
  if (!is_bands_case(test)) return std::nullopt;
  const size_t row = std::find(evidence.wrong.begin(), evidence.wrong.end(), true) - evidence.wrong.begin();
  if (is_poison(evidence.output, 2 * row)) return std::nullopt;

  const Plane sinogram = filters::plane_of(test.array(0));
  const Band given = band_in(evidence.output, row);
  const Band best = band_in(evidence.expected.best, row);
  const std::string facts =
      fmt::format("In row {} the best band is ({}, {}), which scores {:.6g}. Yours is ({}, {})", row, best.upper,
                  best.lower, score_of(sinogram, row, best), given.upper, given.lower);
  if (!allowed_band(test, evidence.output, row)) {
    return Finding{"band-not-allowed", facts + ", which is not allowed.",
                   fmt::format("x and y are both bins, from 0 to {}, and y - x is from {} to {}.", sinogram.cols - 1,
                               min_width(test), max_width(test))};
  }
  return Finding{"not-the-best", fmt::format("{}, which scores {:.6g}.", facts, score_of(sinogram, row, given))};
}

}  // namespace lab::bones
