#include "grader/exercise/on_cpu.h"

namespace lab::convolution {
namespace {

Workload workload(Random& random, Shape size, size_t side) {
  const auto weights = static_cast<double>(side * side);
  return {.work = sized(size, "floats, " + sized({side, side}, "mask")),
          .operands = {noise_input(random, Scalar::kF32, size, 0, 1), output_operand(Scalar::kF32, size),
                       fixed_input(random_array(random, Scalar::kF32, {side, side}, -1, 1), Memory::kHost)},
          .tolerance = weights * weights * 0x1p-22};  // The contract's at its widest, once for each side.
}

void on_cpu(const HostArguments& arguments, const std::vector<double>& /*parameters*/) {
  band_by_band(mat_of(arguments[0], CV_32F), mat_of(arguments[1], CV_32F), [&](const cv::Mat& from, cv::Mat& to) {
    cv::filter2D(from, to, CV_32F, mat_of(arguments[2], CV_32F), {-1, -1}, 0, cv::BORDER_REPLICATE);
  });
}

Benchmark with_mask(size_t side) {
  return {
      .name = "convolution_" + std::to_string(side),
      .exercises = {"convolution", "convolution_texture", "convolution_tiled"},
      .workload = [side](Random& random, Shape size) { return workload(random, size, side); },
      .flops = flops_per_cell(2 * static_cast<double>(side * side)),
      .on_cpu = on_cpu,
      .peer = Peer{"NPP", {"nppif", "nppc"}},
  };
}

const BenchmarkRegistration kThree(with_mask(3));
const BenchmarkRegistration kFive(with_mask(5));
const BenchmarkRegistration kSeven(with_mask(7));
const BenchmarkRegistration kFifteen(with_mask(15));

}  // namespace
}  // namespace lab::convolution
