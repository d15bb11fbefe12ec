// What the benchmarks of the Fourier transforms share.
#pragma once

#include <cmath>

#include "grader/exercise/on_cpu.h"

namespace lab::fft {

/// Far above the rounding of a transform of `length` samples, as a share of a typical result.
inline double relative_tolerance(size_t length) { return 1e-4 * std::log2(length); }

/// A forward transform of complex noise, `length` samples at a time. A typical result is the root of that number.
inline Workload forward_workload(Random& random, Shape size, size_t length, std::string work) {
  size.channels = 2;
  return {.work = std::move(work),
          .operands = {noise_input(random, Scalar::kF32, size, -1, 1), output_operand(Scalar::kF32, size)},
          .parameters = {0},
          .tolerance = relative_tolerance(length) * std::sqrt(length)};
}

/// By the usual count, which is that of radix 2.
inline double flops_per_sample(size_t length) { return 5 * std::log2(length); }

inline void transform_rows(const cv::Mat& in, const cv::Mat& out, int flags) {
  band_by_band(in, out, [&](const cv::Mat& from, cv::Mat& to) { cv::dft(from, to, cv::DFT_ROWS | flags); });
}

}  // namespace lab::fft
