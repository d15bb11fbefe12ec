#include "grader/exercise/on_cpu.h"

namespace lab::matrix_add {
namespace {

Workload workload(Random& random, Shape size) {
  return {.work = sized(size, "floats"),
          .operands = {noise_input(random, Scalar::kF32, size, 0, 1), noise_input(random, Scalar::kF32, size, 0, 1),
                       output_operand(Scalar::kF32, size)},
          .tolerance = 0x1p-21};
}

void on_cpu(const HostArguments& arguments, const std::vector<double>& /*parameters*/) {
  in_bands(arguments[0].shape.rows, 16, [&](const cv::Range& rows) {
    const auto band = [&](size_t index) { return mat_of(arguments[index], CV_32F).rowRange(rows); };
    cv::add(band(0), band(1), band(2));
  });
}

const BenchmarkRegistration kBenchmark({
    .name = "matrix_add",
    .exercises = {"matrix_add"},
    .workload = workload,
    .flops = flops_per_cell(1),
    .on_cpu = on_cpu,
    .peer = Peer{"NPP", {"nppial", "nppc"}},
});

}  // namespace
}  // namespace lab::matrix_add
