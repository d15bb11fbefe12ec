#include "rubrics/19_fft2d/filtering.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "grader/exercise/options.h"
#include "grader/support/errors.h"
#include "grader/support/picture/picture.h"
#include "rubrics/19_fft2d/transform.h"

namespace lab::fft2d {
namespace {

/// In cycles across and down the padded picture, which are also pixels from the centre of its drawn spectrum.
struct Frequency {
  double across = 0;
  double down = 0;
};

/// Any of these may be combined: their gains multiply.
struct Filter {
  std::optional<double> low_pass;
  std::optional<double> high_pass;
  std::optional<Frequency> notch;
};

/// Stripes seldom fit the picture a whole number of times, and then their peak is a few frequencies wide.
constexpr double kNotchRadius = 2;

Array fitted_grey(const Array& picture) {
  Array grey = to_8_bit(picture, 1);
  const size_t longest = std::max(grey.shape.rows, grey.shape.cols);
  if (longest <= fft::kLongestRow) return grey;
  const auto shrunk = [&](size_t side) { return std::max<size_t>(1, side * fft::kLongestRow / longest); };
  return resized(grey, shrunk(grey.shape.rows), shrunk(grey.shape.cols));
}

/// To the transform, each edge of a picture touches the opposite one. So the padding fades from the last pixel of a
/// line to its first, where black would add two sharp edges and their frequencies.
Signal with_longer_rows(const Signal& signal, size_t length, size_t longer) {
  Signal result;
  for (auto row = signal.begin(); row != signal.end(); row += length) {
    result.insert(result.end(), row, row + length);
    const size_t steps = longer - length + 1;
    for (size_t step = 1; step < steps; ++step)
      result.push_back(row[length - 1] + (row[0] - row[length - 1]) * (1.0 * step / steps));
  }
  return result;
}

Array padded(const Array& grey) {
  const Shape& shape = grey.shape;
  const size_t rows = std::bit_ceil(std::max<size_t>(shape.rows, 2));
  const size_t cols = std::bit_ceil(std::max<size_t>(shape.cols, 2));
  Signal signal(grey.size());
  for (size_t i = 0; i < signal.size(); ++i) signal[i] = grey.get(i) / 255;
  signal = transposed(with_longer_rows(signal, shape.cols, cols), shape.rows, cols);
  return fft::array_of(transposed(with_longer_rows(signal, shape.rows, rows), cols, rows), rows, cols);
}

/// The upper half of a side's indices are its negative frequencies.
Frequency frequency_at(size_t index, const Shape& shape) {
  const auto wrapped = [](size_t at, size_t side) { return static_cast<double>(at) - (at < side / 2 ? 0 : side); };
  return {wrapped(index % shape.cols, shape.cols), wrapped(index / shape.cols, shape.rows)};
}

double cycles_per_pixel(Frequency frequency, const Shape& shape) {
  return std::hypot(frequency.across / shape.cols, frequency.down / shape.rows);
}

/// In most pictures a wave's strength falls as 1 / frequency. This is the one that stands highest above that.
Frequency most_prominent(const Array& samples) {
  const Shape& shape = samples.shape;
  const Signal spectrum = transform(fft::signal_of(samples), shape, false);
  Frequency best{1, 0};
  double highest = 0;
  for (size_t i = 0; i < spectrum.size(); ++i) {
    const Frequency frequency = frequency_at(i, shape);
    // Each peak has a twin of the same height opposite. Rounding must not choose between them.
    if (frequency.across < 0 || (frequency.across == 0 && frequency.down < 0)) continue;
    const double height = std::sqrt(std::norm(spectrum[i])) * cycles_per_pixel(frequency, shape);
    if (height <= highest) continue;
    highest = height;
    best = frequency;
  }
  return best;
}

std::optional<double> wavelength(const PictureInput& input, const std::string& option) {
  if (!input.options.contains(option)) return std::nullopt;
  return number_option(input, option, {1, fft::kLongestRow}, 0);
}

std::optional<Frequency> notch(const PictureInput& input, const Shape& shape) {
  if (!input.options.contains("--notch")) return std::nullopt;
  constexpr double kHighest = fft::kLongestRow / 2.0;
  const std::vector<double> at = numbers_option(input, "--notch", {-kHighest, kHighest}, {30, -20}, ',');
  if (2 * std::abs(at[0]) > shape.cols || 2 * std::abs(at[1]) > shape.rows) {
    throw UsageError(
        fmt::format("--notch {},{} is outside the spectrum, which reaches {} across and {} down from its centre.",
                    at[0], at[1], shape.cols / 2, shape.rows / 2));
  }
  return Frequency{at[0], at[1]};
}

Filter filter_for(const PictureInput& input, const Array& samples) {
  Filter filter{wavelength(input, "--low-pass"), wavelength(input, "--high-pass"), notch(input, samples.shape)};
  if (!filter.low_pass && !filter.high_pass && !filter.notch) filter.notch = most_prominent(samples);
  return filter;
}

/// 1 at 0 and a half at 1. A filter with a sharp rim would draw ripples round every edge.
double bell(double x) { return std::exp2(-x * x); }

double gain_at(const Filter& filter, Frequency frequency, const Shape& shape) {
  const double cycles = cycles_per_pixel(frequency, shape);
  double gain = 1;
  if (filter.low_pass) gain *= bell(cycles * *filter.low_pass);
  if (filter.high_pass) gain *= 1 - bell(cycles * *filter.high_pass);
  // Frequency 0 is the picture's brightness, which is no stripe.
  if (!filter.notch || cycles == 0) return gain;
  for (const double twin : {1, -1}) {
    const double across = std::remainder(frequency.across - twin * filter.notch->across, shape.cols);
    const double down = std::remainder(frequency.down - twin * filter.notch->down, shape.rows);
    gain *= 1 - bell((across * across + down * down) / (kNotchRadius * kNotchRadius));
  }
  return gain;
}

Array gain_of(const Filter& filter, const Shape& shape) {
  Array gain(Scalar::kF32, {shape.rows, shape.cols});
  for (size_t i = 0; i < gain.size(); ++i) gain.set(i, gain_at(filter, frequency_at(i, shape), shape));
  return gain;
}

Array draw(const Array& levels) { return draw_values({.canvas = {levels.shape.rows, levels.shape.cols}}, levels); }

/// On a scale that is the same for every picture of one size: white is a wave whose height is 1 / 8 of the range of
/// greys, and each tenfold fall from there takes away a quarter of the brightness.
Array draw_spectrum(const Array& spectrum) {
  constexpr double kWhite = 1.0 / 16;  // A real wave shares its height between two frequencies.
  constexpr double kDecades = 4;
  const Signal values = fft::signal_of(spectrum);
  Array levels(Scalar::kF32, {spectrum.shape.rows, spectrum.shape.cols});
  for (size_t i = 0; i < values.size(); ++i)
    levels.set(i, 1 + std::log10(std::abs(values[i]) / values.size() / kWhite) / kDecades);
  return draw(centred(levels));
}

/// The real parts, without the padding.
Array draw_filtered(const Array& filtered, const Shape& size, double offset) {
  Array levels(Scalar::kF32, size);
  for (size_t i = 0; i < levels.size(); ++i)
    levels.set(i, offset + filtered.get(2 * (i / size.cols * filtered.shape.cols + i % size.cols)));
  return draw(levels);
}

std::string summary(const PictureInput& input, const Shape& fitted, const Shape& transformed, const Filter& filter) {
  std::string text;
  if (fitted.cells() < input.picture.shape.cells()) {
    text += fmt::format("  A side may have {} pixels, so the picture is shrunk to {} x {}.\n", fft::kLongestRow,
                        fitted.cols, fitted.rows);
  }
  if (fitted.cells() < transformed.cells())
    text += fmt::format("  The picture is padded to {} x {}.\n", transformed.cols, transformed.rows);
  if (filter.notch && !input.options.contains("--notch")) {
    text += fmt::format(
        "  The most prominent wave is taken out, as by --notch {},{}. Try --low-pass 16 or --high-pass 16 too.\n",
        filter.notch->across, filter.notch->down);
  }
  return text;
}

}  // namespace

Case case_from_picture(const PictureInput& input) {
  const Array samples = padded(fitted_grey(input.picture));
  return filter_case("", group::kLarge, samples, gain_of(filter_for(input, samples), samples.shape));
}

Showing show(const PictureInput& input, const Compute& compute) {
  const Array grey = fitted_grey(input.picture);
  const Array samples = padded(grey);
  const Filter filter = filter_for(input, samples);
  const Array gain = gain_of(filter, samples.shape);

  const Array spectrum = compute(transform_case("spectrum", group::kLarge, samples, false));
  const Array filtered = compute(filter_case("filter", group::kLarge, samples, gain));
  // A high pass leaves as much below zero as above it.
  return {.picture = draw_filtered(filtered, grey.shape, filter.high_pass ? 0.5 : 0),
          .extras = {{"spectrum", draw_spectrum(spectrum)}, {"gain", draw(centred(gain))}},
          .text = summary(input, grey.shape, samples.shape, filter),
          .input = grey};
}

}  // namespace lab::fft2d
