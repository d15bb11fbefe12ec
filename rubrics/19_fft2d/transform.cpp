#include "rubrics/19_fft2d/transform.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lab::fft2d {
namespace {

Case make_case(std::string name, std::string_view group, std::string_view what, std::vector<Buffer> inputs,
               bool inverse) {
  const Shape shape = inputs.front().array.shape;
  inputs.push_back(output_buffer("d_out", Memory::kDevice, Scalar::kF32, shape));
  return {std::move(name), group, fmt::format("{} with numRows = {}, numCols = {}", what, shape.rows, shape.cols),
          Job{std::move(inputs), {inverse ? 1.0 : 0.0}}, Canvas{shape.rows, shape.cols}};
}

/// A bound by sums of magnitudes, as for one transform, would grow by N on the way there and back. But each stage also
/// keeps the root of the sum of squares, but for a constant, and no single error is larger than that root of them all.
double filter_error_per_stage(const Signal& input, const Array& gain) {
  double energy = 0;
  for (const Complex& sample : input) energy += std::norm(sample);
  double largest = 0;
  for (size_t i = 0; i < gain.size(); ++i) largest = std::max(largest, std::abs(gain.get(i)));
  return 2 * fft::kErrorPerStage * largest * std::sqrt(energy);
}

}  // namespace

Case transform_case(std::string name, std::string_view group, Array samples, bool inverse) {
  return make_case(std::move(name), group, inverse ? "the inverse transform" : "the forward transform",
                   {{"d_in", Role::kInput, Memory::kDevice, std::move(samples)}}, inverse);
}

Case filter_case(std::string name, std::string_view group, Array samples, Array gain) {
  return make_case(std::move(name), group, "the filter",
                   {{"d_in", Role::kInput, Memory::kDevice, std::move(samples)},
                    {"d_gain", Role::kInput, Memory::kDevice, std::move(gain)}},
                   false);
}

Signal transposed(const Signal& signal, size_t rows, size_t cols) {
  Signal result(signal.size());
  for (size_t row = 0; row < rows; ++row) {
    for (size_t col = 0; col < cols; ++col) result[col * rows + row] = signal[row * cols + col];
  }
  return result;
}

Signal transform(Signal signal, const Shape& shape, bool inverse, const fft::Recipe& recipe) {
  signal = transposed(fft::transform_rows(std::move(signal), shape.cols, inverse, recipe), shape.rows, shape.cols);
  return transposed(fft::transform_rows(std::move(signal), shape.rows, inverse, recipe), shape.cols, shape.rows);
}

Signal with_gain(Signal spectrum, const Array& gain) {
  for (size_t i = 0; i < spectrum.size(); ++i) spectrum[i] *= gain.get(i);
  return spectrum;
}

Array centred(const Array& values) {
  const Shape& shape = values.shape;
  Array result(values.scalar, shape);
  for (size_t row = 0; row < shape.rows; ++row) {
    for (size_t col = 0; col < shape.cols; ++col) {
      // Each side is a power of two, so this adds half of it and wraps.
      result.set((row ^ shape.rows / 2) * shape.cols + (col ^ shape.cols / 2), values.get(row * shape.cols + col));
    }
  }
  return result;
}

Expected reference(const Case& test) {
  const Shape& shape = test.array(0).shape;
  const Signal input = fft::signal_of(test.array(0));
  const bool inverse = fft::is_inverse(test);
  Signal exact = transform(input, shape, inverse);
  if (is_filter(test)) exact = transform(with_gain(std::move(exact), test.array(1)), shape, true);

  const double per_stage = is_filter(test)
                               ? filter_error_per_stage(input, test.array(1))
                               : fft::kErrorPerStage * fft::sum_of_magnitudes(input) / (inverse ? input.size() : 1);
  const double error = per_stage * std::log2(input.size());
  Expected expected(test.output().array);
  for (size_t i = 0; i < exact.size(); ++i) fft::expect_within(expected, i, exact[i], error);
  return expected;
}

}  // namespace lab::fft2d
