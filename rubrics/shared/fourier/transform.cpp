#include "rubrics/shared/fourier/transform.h"

#include <array>
#include <cmath>
#include <numbers>

namespace lab::fft {
namespace {

void reverse_bits_of_indices(Signal& signal, size_t length) {
  std::vector<size_t> reversed(length);
  for (size_t n = 1; n < length; ++n) reversed[n] = reversed[n / 2] / 2 + (n % 2) * (length / 2);
  for (size_t start = 0; start < signal.size(); start += length) {
    for (size_t n = 0; n < length; ++n) {
      if (n < reversed[n]) std::swap(signal[start + n], signal[start + reversed[n]]);
    }
  }
}

/// One for each butterfly of a row, in the stage whose partners lie `half` apart.
Signal twiddles_of_stage(size_t length, size_t half, bool inverse, const Recipe& recipe) {
  const double step = (inverse ? 1 : -1) * recipe.angle_factor / (recipe.angle_ignores_stage ? length : 2 * half);
  Signal twiddles(length / 2);
  for (size_t butterfly = 0; butterfly < twiddles.size(); ++butterfly) {
    const Complex twiddle = unit(step * (recipe.angle_ignores_group ? butterfly : butterfly % half));
    twiddles[butterfly] = recipe.swaps_sine_and_cosine ? Complex(twiddle.imag(), twiddle.real()) : twiddle;
  }
  return twiddles;
}

}  // namespace

Signal transform_rows(Signal signal, size_t length, bool inverse, const Recipe& recipe) {
  if (recipe.reorders_input) reverse_bits_of_indices(signal, length);
  for (size_t half = 1; half < (recipe.skips_last_stage ? length / 2 : length); half *= 2) {
    const Signal twiddles = twiddles_of_stage(length, half, inverse, recipe);
    for (size_t group = 0; group < signal.size(); group += 2 * half) {
      const size_t first_butterfly = (group & (length - 1)) / 2;
      for (size_t k = 0; k < half; ++k) {
        Complex& top = signal[group + k];
        Complex& bottom = signal[group + k + half];
        const Complex turned = twiddles[first_butterfly + k] * bottom;
        bottom = recipe.overwrites_top_first ? top : top - turned;
        top += turned;
      }
    }
  }
  if (recipe.reorders_output) reverse_bits_of_indices(signal, length);
  if (inverse) {
    for (Complex& value : signal) value /= static_cast<double>(length);
  }
  return signal;
}

Complex unit(double turns) {
  // So that the transform of four whole numbers, which a student may check by hand, shows as whole numbers.
  constexpr std::array<Complex, 4> kQuarters = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  const double quarters = std::floor(4 * turns);
  return kQuarters.at(static_cast<int64_t>(quarters) & 3) *
         std::polar(1.0, 2 * std::numbers::pi * (turns - quarters / 4));
}

double sum_of_magnitudes(std::span<const Complex> samples) {
  double sum = 0;
  for (const Complex& sample : samples) sum += std::sqrt(std::norm(sample));
  return sum;
}

Signal signal_of(const Array& array) {
  Signal signal(array.shape.cells());
  for (size_t i = 0; i < signal.size(); ++i) signal[i] = {array.get(2 * i), array.get(2 * i + 1)};
  return signal;
}

Array array_of(const Signal& signal, size_t rows, size_t cols) {
  Array array(Scalar::kF32, {rows, cols, 2});
  for (size_t i = 0; i < signal.size(); ++i) {
    array.set(2 * i, signal[i].real());
    array.set(2 * i + 1, signal[i].imag());
  }
  return array;
}

Array small_numbers(Random& random, size_t rows, size_t cols) {
  Array array(Scalar::kF32, {rows, cols, 2});
  for (size_t i = 0; i < array.size(); ++i) array.set(i, random.between(1, 9));
  return array;
}

void expect_within(Expected& expected, size_t cell, Complex exact, double error) {
  expected.set_within(2 * cell, exact.real(), error);
  expected.set_within(2 * cell + 1, exact.imag(), error);
}

}  // namespace lab::fft
