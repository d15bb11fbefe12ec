#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "grader/exercise/floats.h"
#include "grader/exercise/limits.h"
#include "grader/support/picture/picture.h"
#include "grader/support/text.h"
#include "rubrics/shared/fourier/mistakes.h"

namespace lab::fft {
namespace {

/// The contract promises this.
constexpr size_t kMostRows = 65536;

Case make_case(std::string name, std::string_view group, Array samples, bool inverse) {
  const Shape shape = samples.shape;
  return {std::move(name), group,
          fmt::format("the {} transform of {} of {} samples", inverse ? "inverse" : "forward",
                      counted(shape.rows, "row"), shape.cols),
          Job{{{"d_in", Role::kInput, Memory::kDevice, std::move(samples)},
               output_buffer("d_out", Memory::kDevice, Scalar::kF32, shape)},
              {inverse ? 1.0 : 0.0}},
          Canvas{shape.rows, shape.cols}};
}

/// The tolerance is tightest on an impulse, whose transform is the twiddle factors themselves. Each row has its own
/// scale, so that a quiet one cannot borrow the tolerance of a loud one.
Array extreme_rows() {
  constexpr size_t kLength = 512;
  const std::vector<Complex (*)(size_t)> rows = {
      [](size_t n) { return Complex(n == 1); },
      [](size_t n) { return Complex(0, n == kLength - 1); },
      [](size_t) { return Complex(0); },
      [](size_t) { return Complex(1); },
      [](size_t n) { return Complex(n % 2 == 0 ? 1 : -1); },
      [](size_t n) { return 1e30 * unit(3.0 * n / kLength); },
      [](size_t n) { return 1e-30 * unit(-100.5 * n / kLength); },
  };
  Signal signal(rows.size() * kLength);
  for (size_t i = 0; i < signal.size(); ++i) signal[i] = rows[i / kLength](i % kLength);
  return array_of(signal, rows.size(), kLength);
}

std::vector<Case> cases(Random& random) {
  const auto noise = [&](size_t rows, size_t length) {
    return random_array(random, Scalar::kF32, {rows, length, 2}, -1, 1);
  };
  const auto limit = [&](std::string name, size_t rows, bool inverse) {
    const size_t length = kMostCells / rows;
    return enlarged(make_case("", {}, noise(4, length), inverse), std::move(name), {4, length}, {rows, length},
                    "sample");
  };
  return {
      make_case("two", group::kUneven, small_numbers(random, 1, 2), false),
      make_case("four", group::kUneven, small_numbers(random, 1, 4), false),
      make_case("four-inverse", group::kUneven, small_numbers(random, 1, 4), true),
      make_case("eight", group::kUneven, small_numbers(random, 3, 8), false),
      make_case("short", group::kUneven, noise(random.prime_from(17, 37), 16), true),
      make_case("one-warp", group::kEven, noise(8, 64), false),
      make_case("several-warps", group::kEven, noise(4, size_t{128} << random.between(0, 2)), true),
      make_case("longest-inverse", group::kEven, noise(2, kLongestRow), true),
      make_case("longest", group::kUneven, noise(3, kLongestRow), false),
      make_case("extremes", group::kExtremes, extreme_rows(), false),
      make_case("extremes-inverse", group::kExtremes, extreme_rows(), true),
      make_case("large", group::kLarge, noise(random.prime_from(293, 311), 1024), false),
      limit("limit-rows", kMostRows, false),
      limit("limit-length", kMostCells / kLongestRow, true),
  };
}

/// Hides a picture: each row becomes a sum of waves, of which wave k is as strong as pixel k is bright. Their phases
/// are scattered, or they would all peak at the first sample and cancel everywhere else.
Case case_from_picture(const PictureInput& input) {
  const Array grey = shrunk_to(to_8_bit(input.picture, 1), kMaxFloatPixels);
  const size_t length = std::clamp<size_t>(std::bit_floor(grey.shape.cols), 2, kLongestRow);
  const size_t rows = std::clamp<size_t>(std::lround(1.0 * grey.shape.rows * length / grey.shape.cols), 1, kMostRows);
  const Array levels = resized(grey, rows, length);

  Random phases(0);
  Signal waves(levels.size());
  for (size_t i = 0; i < waves.size(); ++i) waves[i] = levels.get(i) / 255 * unit(phases.real(0, 1));
  return make_case("", group::kLarge, array_of(transform_rows(std::move(waves), length, true), rows, length), false);
}

Array draw_magnitudes(const Case& test, const Array& spectra) {
  Array magnitudes(Scalar::kF32, {spectra.shape.rows, spectra.shape.cols});
  const Signal signal = signal_of(spectra);
  for (size_t i = 0; i < signal.size(); ++i) magnitudes.set(i, std::min(std::abs(signal[i]), 1.0));
  return draw_values(test, magnitudes);
}

/// The real parts, about a middle grey. N waves of scattered phase add up to about sqrt(N) times one.
Array draw_samples(const Case& test) {
  const Array& samples = test.array(0);
  const double contrast = std::sqrt(samples.shape.cols) / 2;
  Array levels(Scalar::kF32, {samples.shape.rows, samples.shape.cols});
  for (size_t i = 0; i < levels.size(); ++i) levels.set(i, 0.5 + contrast * samples.get(2 * i));
  return draw_values(test, levels);
}

/// Each sample reaches each result along one path of log2(N) butterflies, and each of those may spoil it a little.
Expected reference(const Case& test) {
  const size_t length = test.array(0).shape.cols;
  const Signal input = signal_of(test.array(0));
  const Signal exact = transform_rows(input, length, is_inverse(test));
  const double share = kErrorPerStage * std::log2(length) / (is_inverse(test) ? length : 1);
  Expected expected(test.output().array);
  for (size_t start = 0; start < input.size(); start += length) {
    const double error = share * sum_of_magnitudes(std::span(input).subspan(start, length));
    for (size_t i = start; i < start + length; ++i) expect_within(expected, i, exact[i], error);
  }
  return expected;
}

const Registration kFft({
    .cases = cases,
    .case_from_picture = case_from_picture,
    .reference = reference,
    .draw = draw_magnitudes,
    .draw_input = draw_samples,
    .mistakes = {wrong_coverage, wrong_steps, imprecise},
});

}  // namespace
}  // namespace lab::fft
