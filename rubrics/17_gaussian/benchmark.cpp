#include "grader/exercise/on_cpu.h"

namespace lab::gaussian {
namespace {

constexpr int kRadius = 8;
constexpr int kTaps = 2 * kRadius + 1;
constexpr double kSigma = 3;

Workload workload(Random& random, Shape size) {
  return {.work = sized(size, "floats, 17 taps each way"),
          .operands = {noise_input(random, Scalar::kF32, size, 0, 1), output_operand(Scalar::kF32, size)},
          .parameters = {kSigma, kRadius},
          .tolerance = (kTaps * kTaps + 32) * 0x1p-22};  // The contract's, once for each side.
}

void on_cpu(const HostArguments& arguments, const std::vector<double>& /*parameters*/) {
  const cv::Mat in = mat_of(arguments[0], CV_32F);
  const cv::Mat out = mat_of(arguments[1], CV_32F);
  // Each band filters its halo's rows again, so the bands are as few as the cores.
  in_bands(in.rows, in.rows / cv::getNumThreads() + 1, [&](const cv::Range& rows) {
    cv::GaussianBlur(in.rowRange(rows), out.rowRange(rows), {kTaps, kTaps}, kSigma, kSigma, cv::BORDER_REPLICATE);
  });
}

const BenchmarkRegistration kBenchmark({
    .name = "gaussian",
    .exercises = {"gaussian"},
    .workload = workload,
    .flops = flops_per_cell(2 * 2 * kTaps),
    .on_cpu = on_cpu,
    .peer = Peer{"NPP", {"nppif", "nppc"}},
});

}  // namespace
}  // namespace lab::gaussian
