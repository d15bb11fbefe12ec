#include "grader/exercise/on_cpu.h"

namespace lab::invert {
namespace {

// As in the exercise's cases, a buffer is rows of bytes, and the parameters say where the picture lies in it.
Workload workload(Random& random, Shape size) {
  const Shape bytes{size.rows, 3 * size.cols};
  return {.work = sized(size, "BGR pixels"),
          .operands = {noise_input(random, Scalar::kU8, bytes, 0, 256), output_operand(Scalar::kU8, bytes)},
          .parameters = {static_cast<double>(size.rows), static_cast<double>(size.cols), 3, 0, 0}};
}

void on_cpu(const HostArguments& arguments, const std::vector<double>& /*parameters*/) {
  band_by_band(mat_of(arguments[0], CV_8U), mat_of(arguments[1], CV_8U),
               [](const cv::Mat& from, cv::Mat& to) { cv::bitwise_not(from, to); });
}

const BenchmarkRegistration kBenchmark({
    .name = "invert",
    .exercises = {"invert"},
    .workload = workload,
    .flops = flops_per_cell(1),
    .on_cpu = on_cpu,
    .peer = Peer{"NPP", {"nppial", "nppc"}},
});

}  // namespace
}  // namespace lab::invert
