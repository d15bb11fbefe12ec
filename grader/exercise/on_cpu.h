// What the benchmarks' CPU versions share. Most of OpenCV uses one core, so they give each core a band of the work.
#pragma once

#include <algorithm>
#include <functional>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "grader/exercise/benchmark.h"

namespace lab {

/// A view. `depth` is OpenCV's name for the type of a value.
inline cv::Mat mat_of(const Argument& argument, int depth) {
  const Shape& shape = argument.shape;
  return {static_cast<int>(shape.rows), static_cast<int>(shape.cols),
          CV_MAKETYPE(depth, static_cast<int>(shape.channels)), argument.pointer};
}

/// Covers 0 to `count` with ranges of `width`, on all cores. A band should fit in a core's cache.
inline void in_bands(size_t count, int width, const std::function<void(const cv::Range&)>& work) {
  const auto end = static_cast<int>(count);
  cv::parallel_for_({0, (end + width - 1) / width}, [&](const cv::Range& bands) {
    for (int band = bands.start; band < bands.end; ++band) work({band * width, std::min(end, (band + 1) * width)});
  });
}

/// For work from one picture to another of as many rows. OpenCV's filters see past a band, to the rows beside it.
inline void band_by_band(const cv::Mat& in, const cv::Mat& out,
                         const std::function<void(const cv::Mat& from, cv::Mat& to)>& work) {
  constexpr int kRows = 32;
  in_bands(in.rows, kRows, [&](const cv::Range& rows) {
    cv::Mat to = out.rowRange(rows);
    work(in.rowRange(rows), to);
  });
}

/// The band of a long list.
inline constexpr int kListBand = 1 << 16;

}  // namespace lab
