#include "grader/exercise/on_cpu.h"

namespace lab::greyscale {
namespace {

Workload workload(Random& random, Shape size) {
  return {.work = sized(size, "RGBA pixels"),
          .operands = {noise_input(random, Scalar::kU8, {size.rows, size.cols, 4}, 0, 256),
                       output_operand(Scalar::kU8, size)},
          .tolerance = 1};  // OpenCV and NPP round, where the exercise drops the fraction.
}

void on_cpu(const HostArguments& arguments, const std::vector<double>& /*parameters*/) {
  cv::cvtColor(mat_of(arguments[0], CV_8U), mat_of(arguments[1], CV_8U), cv::COLOR_RGBA2GRAY);
}

const BenchmarkRegistration kBenchmark({
    .name = "greyscale",
    .exercises = {"greyscale"},
    .workload = workload,
    .flops = flops_per_cell(5),
    .on_cpu = on_cpu,
    .peer = Peer{"NPP", {"nppicc", "nppc"}},
});

}  // namespace
}  // namespace lab::greyscale
