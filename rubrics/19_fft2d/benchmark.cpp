#include "rubrics/shared/fourier/benchmark.h"

namespace lab::fft2d {
namespace {

constexpr int kInverse = cv::DFT_INVERSE | cv::DFT_SCALE;

Workload transform_workload(Random& random, Shape size) {
  return fft::forward_workload(random, size, size.cells(), sized(size, "complex samples"));
}

Workload filter_workload(Random& random, Shape size) {
  Workload workload = transform_workload(random, size);
  workload.work += ": forward, gain, inverse";
  workload.operands.insert(workload.operands.begin() + 1, noise_input(random, Scalar::kF32, size, 0, 1));
  workload.tolerance = fft::relative_tolerance(size.cells());
  return workload;
}

/// A few columns at a time are laid down as rows, transformed, given to `then`, and stood up again.
void transform_columns(const cv::Mat& picture, const std::function<void(cv::Mat&, const cv::Range&)>& then) {
  in_bands(picture.cols, 16, [&](const cv::Range& cols) {
    cv::Mat lying = picture.colRange(cols).t();
    cv::dft(lying, lying, cv::DFT_ROWS);
    then(lying, cols);
    cv::transpose(lying, picture.colRange(cols));
  });
}

void transform_on_cpu(const HostArguments& arguments, const std::vector<double>& /*parameters*/) {
  const cv::Mat out = mat_of(arguments[1], CV_32F);
  fft::transform_rows(mat_of(arguments[0], CV_32F), out, 0);
  transform_columns(out, [](cv::Mat& /*lying*/, const cv::Range& /*cols*/) {});
}

void filter_on_cpu(const HostArguments& arguments, const std::vector<double>& /*parameters*/) {
  const cv::Mat out = mat_of(arguments[2], CV_32F);
  fft::transform_rows(mat_of(arguments[0], CV_32F), out, 0);
  transform_columns(out, [&](cv::Mat& lying, const cv::Range& cols) {
    const cv::Mat gain = mat_of(arguments[1], CV_32F).colRange(cols).t();
    cv::Mat for_both_parts;
    cv::merge(std::vector{gain, gain}, for_both_parts);
    cv::multiply(lying, for_both_parts, lying);
    cv::dft(lying, lying, cv::DFT_ROWS | kInverse);
  });
  fft::transform_rows(out, out, kInverse);
}

Benchmark row(std::string name, double transforms, decltype(Benchmark::workload) workload,
              decltype(Benchmark::on_cpu) on_cpu) {
  return {
      .name = std::move(name),
      .exercises = {"fft2d"},
      .large = {4096, 4096},
      .small = {1024, 2048},  // The powers of two nearest to 1920 x 1080.
      .longest_side = 2048,
      .workload = std::move(workload),
      .flops =
          [transforms](const HostArguments& arguments) {
            const size_t samples = arguments[0].shape.cells();
            return transforms * static_cast<double>(samples) * fft::flops_per_sample(samples);
          },
      .on_cpu = std::move(on_cpu),
      .peer = Peer{"cuFFT", {"cufft"}},
  };
}

const BenchmarkRegistration kTransform(row("fft2d", 1, transform_workload, transform_on_cpu));
const BenchmarkRegistration kFilter(row("fft_filter", 2, filter_workload, filter_on_cpu));

}  // namespace
}  // namespace lab::fft2d
