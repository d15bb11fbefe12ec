#include "grader/exercise/on_cpu.h"
#include "rubrics/07_julia/orbit.h"

namespace lab::julia {
namespace {

// The parameters are those of call.cpp. With no input to change, the centre drifts.
Workload workload(Random& /*random*/, Shape size) {
  return {.work = sized(size, "pixels, 200 steps"),
          .operands = {output_operand(Scalar::kU8, size)},
          .parameters = {kSpirals.re, kSpirals.im, 0, 0, 1.5, 0},
          .drift = {0, 0, 0.01, 0.01},
          .outliers = 0.08};  // Near the set's edge, the last bit of a float decides the count.
}

unsigned char steps_of(float re, float im, float c_re, float c_im) {
  int steps = 1;
  for (; steps < kMostSteps; ++steps) {
    const float next = re * re - im * im + c_re;
    im = 2 * re * im + c_im;
    re = next;
    if (re * re + im * im > static_cast<float>(kEscaped)) break;
  }
  return steps;
}

void on_cpu(const HostArguments& arguments, const std::vector<double>& parameters) {
  const Shape& shape = arguments[0].shape;
  const View view{
      shape.rows, shape.cols, {parameters[0], parameters[1]}, {parameters[2], parameters[3]}, parameters[4]};
  cv::Mat steps = mat_of(arguments[0], CV_8U);
  in_bands(shape.rows, 1, [&](const cv::Range& rows) {
    for (int col = 0; col < steps.cols; ++col) {
      const Point z = view.point(rows.start, col);
      steps.at<unsigned char>(rows.start, col) = steps_of(static_cast<float>(z.re), static_cast<float>(z.im),
                                                          static_cast<float>(view.c.re), static_cast<float>(view.c.im));
    }
  });
}

const BenchmarkRegistration kBenchmark({
    .name = "julia",
    .exercises = {"julia"},
    .large = {4096, 4096},
    .workload = workload,
    // Two squares, their difference and their sum, a doubled product, and c.
    .flops = [](const HostArguments& arguments) { return 8 * cv::sum(mat_of(arguments[0], CV_8U))[0]; },
    .cpu_name = "plain C++",
    .on_cpu = on_cpu,
    .peer = Peer{"a thread per pixel, 16 x 16"},
});

}  // namespace
}  // namespace lab::julia
