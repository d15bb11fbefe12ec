#include "grader/exercise/on_cpu.h"

namespace lab::transpose {
namespace {

Workload workload(Random& random, Shape size) {
  return {.work = sized(size, "floats"),
          .operands = {noise_input(random, Scalar::kF32, size, 0, 1),
                       output_operand(Scalar::kF32, {size.cols, size.rows})}};
}

void on_cpu(const HostArguments& arguments, const std::vector<double>& /*parameters*/) {
  constexpr int kTile = 64;
  const cv::Mat in = mat_of(arguments[0], CV_32F);
  const cv::Mat out = mat_of(arguments[1], CV_32F);
  in_bands(in.cols, kTile, [&](const cv::Range& cols) {
    in_bands(in.rows, kTile, [&](const cv::Range& rows) { cv::transpose(in(rows, cols), out(cols, rows)); });
  });
}

const BenchmarkRegistration kBenchmark({
    .name = "transpose",
    .exercises = {"transpose"},
    .workload = workload,
    .flops = flops_per_cell(0),
    .on_cpu = on_cpu,
    .peer = Peer{"NPP", {"nppidei", "nppc"}},
});

}  // namespace
}  // namespace lab::transpose
