// The Fourier transform of rows, in doubles, and how far one in floats may stray from it. fft2d builds on this too.
#pragma once

#include <complex>
#include <span>
#include <vector>

#include "grader/exercise/exercise.h"

namespace lab::fft {

using Complex = std::complex<double>;
/// Rows of samples, one after the other.
using Signal = std::vector<Complex>;

/// What one stage in floats can add to the error of a value, as a share of that value. The least exact fair twiddle
/// factor, __sincosf of a rounded angle, is off by 0.8e-6, and the butterfly's roundings add 0.2e-6. This is twice
/// that.
inline constexpr double kErrorPerStage = 2e-6;

/// A block has at most 1024 threads, and each takes two samples.
inline constexpr size_t kLongestRow = 2048;

/// The steps of a radix-2 transform. As it stands it is the right one; each other value is somebody's mistake.
struct Recipe {
  bool reorders_input = true;
  bool reorders_output = false;
  double angle_factor = 1;
  bool swaps_sine_and_cosine = false;
  bool angle_ignores_stage = false;
  bool angle_ignores_group = false;
  bool overwrites_top_first = false;
  bool skips_last_stage = false;
};

/// The transform of each row of `length` samples, a power of two. The inverse is divided by `length`.
Signal transform_rows(Signal signal, size_t length, bool inverse, const Recipe& recipe = {});

/// The point of the unit circle at that many whole turns. Quarter turns are exact.
Complex unit(double turns);

double sum_of_magnitudes(std::span<const Complex> samples);

/// A complex array is floats in two channels: the real part and the imaginary.
Signal signal_of(const Array& array);
Array array_of(const Signal& signal, size_t rows, size_t cols);

/// Whole numbers of one digit, for a case that a student can work out by hand.
Array small_numbers(Random& random, size_t rows, size_t cols);

/// Accepts either part of `cell` to within `error`.
void expect_within(Expected& expected, size_t cell, Complex exact, double error);

/// A case's first parameter is its direction.
inline bool is_inverse(const Case& test) { return test.job.parameters.at(0) != 0; }

}  // namespace lab::fft
