#include "rubrics/shared/fourier/benchmark.h"

namespace lab::fft {
namespace {

Workload workload(Random& random, Shape size) {
  return forward_workload(random, size, size.cols,
                          std::to_string(size.rows) + " rows of " + std::to_string(size.cols) + " complex samples");
}

double flops(const HostArguments& arguments) {
  const Shape& shape = arguments[0].shape;
  return static_cast<double>(shape.cells()) * flops_per_sample(shape.cols);
}

void on_cpu(const HostArguments& arguments, const std::vector<double>& /*parameters*/) {
  transform_rows(mat_of(arguments[0], CV_32F), mat_of(arguments[1], CV_32F), 0);
}

const BenchmarkRegistration kBenchmark({
    .name = "fft",
    .exercises = {"fft"},
    .large = {65536, 1024},
    .small = {kFullHd.cells() / 1024, 1024},
    .workload = workload,
    .flops = flops,
    .on_cpu = on_cpu,
    .peer = Peer{"cuFFT", {"cufft"}},
});

}  // namespace
}  // namespace lab::fft
