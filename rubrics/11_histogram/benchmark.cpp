#include <mutex>

#include "grader/exercise/on_cpu.h"

namespace lab::histogram {
namespace {

constexpr int kBins = 256;

Workload workload(Random& random, Shape size) {
  return {.work = sized(size, "random bytes"),
          .operands = {noise_input(random, Scalar::kU8, {1, size.cells()}, 0, kBins),
                       output_operand(Scalar::kU32, {1, kBins})}};
}

void on_cpu(const HostArguments& arguments, const std::vector<double>& /*parameters*/) {
  auto* bins = arguments[1].as<unsigned int>();
  std::fill_n(bins, kBins, 0);
  std::mutex mutex;
  in_bands(arguments[0].shape.cols, kListBand, [&](const cv::Range& band) {
    cv::Mat counts;
    cv::calcHist(std::vector{mat_of(arguments[0], CV_8U).colRange(band)}, {0}, cv::noArray(), counts, {kBins},
                 {0, kBins});
    const std::scoped_lock lock(mutex);
    for (int bin = 0; bin < kBins; ++bin) bins[bin] += static_cast<unsigned int>(counts.at<float>(bin));
  });
}

const BenchmarkRegistration kBenchmark({
    .name = "histogram",
    .exercises = {"histogram"},
    .workload = workload,
    .flops = flops_per_cell(1),
    .on_cpu = on_cpu,
    .peer = Peer{"CUB"},
});

}  // namespace
}  // namespace lab::histogram
