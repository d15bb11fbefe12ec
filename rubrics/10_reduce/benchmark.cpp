#include <cmath>
#include <mutex>

#include "grader/exercise/on_cpu.h"

namespace lab::reduce {
namespace {

Workload workload(Random& random, Shape size) {
  Operand values = noise_input(random, Scalar::kF32, {1, size.cells()}, 0, 1000);
  // On a slope, or every draw would have the same ends.
  Array& stock = values.stock;
  for (size_t i = 0; i < stock.size(); ++i) stock.set(i, stock.get(i) + static_cast<double>(i));
  return {.work = sized(size, "floats"), .operands = {std::move(values), output_operand(Scalar::kF32, {1, 2})}};
}

void on_cpu(const HostArguments& arguments, const std::vector<double>& /*parameters*/) {
  auto* range = arguments[1].as<float>();
  range[0] = INFINITY;
  range[1] = -INFINITY;
  std::mutex mutex;
  in_bands(arguments[0].shape.cols, kListBand, [&](const cv::Range& band) {
    double least = 0;
    double greatest = 0;
    cv::minMaxIdx(mat_of(arguments[0], CV_32F).colRange(band), &least, &greatest);
    const std::scoped_lock lock(mutex);
    range[0] = std::min(range[0], static_cast<float>(least));
    range[1] = std::max(range[1], static_cast<float>(greatest));
  });
}

const BenchmarkRegistration kBenchmark({
    .name = "reduce",
    .exercises = {"reduce"},
    .workload = workload,
    .flops = flops_per_cell(2),
    .on_cpu = on_cpu,
    .peer = Peer{"CUB"},
});

}  // namespace
}  // namespace lab::reduce
