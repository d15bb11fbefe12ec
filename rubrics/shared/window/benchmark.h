// The window's work and its CPU version, which the camera's benchmark shares.
#pragma once

#include "grader/exercise/on_cpu.h"

namespace lab::window {

/// The output counts as four bytes for each pixel, so that each may differ by a level.
inline Workload workload_in(Memory memory, Random& random, Shape size, const std::string& what) {
  Operand values = noise_input(random, Scalar::kU16, size, 0, 16384);
  values.memory = memory;
  return {.work = sized(size, what),
          .operands = {std::move(values), output_operand(Scalar::kU8, {size.rows, size.cols, 4}, memory)},
          .parameters = {1000, 13750},
          .tolerance = 1};  // OpenCV rounds, where the exercise drops the fraction.
}

inline void on_cpu(const HostArguments& arguments, const std::vector<double>& parameters) {
  const double gain = 255 / (parameters[1] - parameters[0]);
  band_by_band(mat_of(arguments[0], CV_16U), mat_of(arguments[1], CV_8U), [&](const cv::Mat& from, cv::Mat& to) {
    cv::Mat levels;
    from.convertTo(levels, CV_8U, gain, -gain * parameters[0]);
    cv::cvtColor(levels, to, cv::COLOR_GRAY2BGRA);
  });
}

}  // namespace lab::window
