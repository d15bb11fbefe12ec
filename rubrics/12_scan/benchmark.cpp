#include <numeric>

#include "grader/exercise/on_cpu.h"

namespace lab::scan {
namespace {

Workload workload(Random& random, Shape size) {
  const Shape list{1, size.cells()};
  return {.work = sized(size, "32-bit numbers"),
          .operands = {noise_input(random, Scalar::kU32, list, 0, 0x1p32), output_operand(Scalar::kU32, list)}};
}

/// Each band's sum, a scan of those, and then each band's own scan.
void on_cpu(const HostArguments& arguments, const std::vector<double>& /*parameters*/) {
  const size_t count = arguments[0].shape.cols;
  const auto* in = arguments[0].as<unsigned int>();
  std::vector<unsigned int> before(count / kListBand + 2);
  in_bands(count, kListBand, [&](const cv::Range& band) {
    before[band.start / kListBand + 1] = std::reduce(in + band.start, in + band.end, 0U);
  });
  std::partial_sum(before.begin(), before.end(), before.begin());
  in_bands(count, kListBand, [&](const cv::Range& band) {
    std::exclusive_scan(in + band.start, in + band.end, arguments[1].as<unsigned int>() + band.start,
                        before[band.start / kListBand]);
  });
}

const BenchmarkRegistration kBenchmark({
    .name = "scan",
    .exercises = {"scan"},
    .workload = workload,
    .flops = flops_per_cell(1),
    .cpu_name = "plain C++",
    .on_cpu = on_cpu,
    .peer = Peer{"CUB"},
});

}  // namespace
}  // namespace lab::scan
