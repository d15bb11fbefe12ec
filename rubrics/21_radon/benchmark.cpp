#include <cmath>
#include <numbers>

#include "grader/exercise/on_cpu.h"

namespace lab::radon {
namespace {

constexpr size_t kAngles = 180;

Workload workload(Random& random, Shape size) {
  Operand image = noise_input(random, Scalar::kF32, size, -0.5, 0.5);
  // Noise alone would cancel along every ray, to less than the tolerance. A slow wave does not.
  Array& stock = image.stock;
  const auto wavelength = static_cast<double>(image.run * stock.shape.cols);
  for (size_t i = 0; i < stock.size(); ++i) {
    stock.set(i, stock.get(i) + std::sin(2 * std::numbers::pi * static_cast<double>(i) / wavelength) / 2);
  }
  const auto bins = static_cast<size_t>(std::hypot(size.rows, size.cols));
  return {.work = sized(size, "floats, 180 angles, " + std::to_string(bins) + " bins"),
          .operands = {std::move(image), output_operand(Scalar::kF32, {kAngles, bins})},
          .tolerance = static_cast<double>(bins + 4) / 128};  // The contract's, for the longest ray.
}

/// Turns the picture so that the rays are rows, a band at a time, and adds up each row.
void on_cpu(const HostArguments& arguments, const std::vector<double>& /*parameters*/) {
  const cv::Mat image = mat_of(arguments[0], CV_32F);
  const cv::Mat sinogram = mat_of(arguments[1], CV_32F);
  const auto reach = static_cast<int>(std::hypot(image.rows + 1, image.cols + 1) / 2);
  in_bands(sinogram.rows, 1, [&](const cv::Range& angles) {
    const double angle = std::numbers::pi * (static_cast<double>(angles.start) / sinogram.rows - 0.5);
    const double sine = std::sin(angle);
    const double cosine = std::cos(angle);
    cv::Mat rays;
    in_bands(sinogram.cols, 16, [&](const cv::Range& bins) {
      const double offset = bins.start - (sinogram.cols - 1) / 2.0;
      const cv::Matx23d to_picture(cosine, -sine, (image.cols - 1) / 2.0 - offset * sine - reach * cosine, sine, cosine,
                                   (image.rows - 1) / 2.0 + offset * cosine - reach * sine);
      cv::warpAffine(image, rays, to_picture, {2 * reach + 1, bins.size()}, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
      cv::reduce(rays, sinogram(angles, bins).reshape(1, bins.size()), 1, cv::REDUCE_SUM);
    });
  });
}

const BenchmarkRegistration kBenchmark({
    .name = "radon",
    .exercises = {"radon"},
    .large = {1024, 1024},
    .workload = workload,
    .flops = flops_per_cell(kAngles * 7),  // At each angle, a pixel is worth three blends and an addition.
    .on_cpu = on_cpu,
    .peer = Peer{"a thread per ray, by texture"},
});

}  // namespace
}  // namespace lab::radon
