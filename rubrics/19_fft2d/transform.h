// The two calls of exercise 19, and their results in doubles.
#pragma once

#include "rubrics/shared/fourier/transform.h"

namespace lab::fft2d {

using fft::Complex;
using fft::Signal;

/// A call of your_fft2d, and one of your_fft_filter.
Case transform_case(std::string name, std::string_view group, Array samples, bool inverse);
Case filter_case(std::string name, std::string_view group, Array samples, Array gain);

inline bool is_filter(const Case& test) { return test.job.buffers.size() == 3; }

/// `signal` has `rows` rows of `cols`, and the result `cols` rows of `rows`.
Signal transposed(const Signal& signal, size_t rows, size_t cols);

/// Along the rows and down the columns, both by `recipe`.
Signal transform(Signal signal, const Shape& shape, bool inverse, const fft::Recipe& recipe = {});

Signal with_gain(Signal spectrum, const Array& gain);

/// Half of the rows down and half of the columns across, round the edges: frequency 0 goes to the centre, or back.
Array centred(const Array& values);

Expected reference(const Case& test);

}  // namespace lab::fft2d
