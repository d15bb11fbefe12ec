// The whole capstone, from a radiograph in the host's memory to its four pictures there.
#include <algorithm>

#include "grader/exercise/benchmark.h"
#include "grader/exercise/exercise.h"
#include "rubrics/shared/clavicle/shoulder.h"

namespace lab::removal {
namespace {

constexpr double kWhite = 65535;
/// In the truth, beyond the lung, where a mask may stop or go on. With the same tolerance it accepts 0 and 255.
constexpr double kEither = 128;

/// A square chest between black margins. It is a little taller than the picture, and each draw shows another part.
Workload workload(Random& /*random*/, Shape size) {
  const size_t side = std::min(size.rows, size.cols);
  const size_t margin = (size.cols - side) / 2;
  const Shape stock{size.rows + side / 16, size.cols};
  Random patient(1);
  const Phantom phantom = make_phantom(patient, stock.rows, side);
  Operand radiograph{Role::kInput, Memory::kHost, size, Array(Scalar::kU16, stock), size.rows};
  Operand bones{Role::kSpareInput, Memory::kHost, size, Array(Scalar::kU8, stock), size.rows};
  for (size_t col = 0; col < side; ++col) {
    const auto x = static_cast<double>(col);
    const Clavicle& bone = phantom.clavicles.at(x < phantom.midline ? 0 : 1);
    const Crossing crossing = bone.at(x);
    for (size_t row = 0; row < stock.rows; ++row) {
      const size_t pixel = row * size.cols + margin + col;
      const auto y = static_cast<double>(row);
      radiograph.stock.set(pixel, kWhite * phantom.picture.get(row * side + col));
      if (y >= crossing.upper && y <= crossing.lower) {
        bones.stock.set(pixel, x >= bone.first && x <= bone.last ? 255 : kEither);
      }
    }
  }
  const auto output = [](Scalar scalar, Shape shape) { return output_operand(scalar, shape, Memory::kHost); };
  // The bones' mask may be wrong in a quarter as many pixels as the bones have.
  const auto bone_pixels = std::count(bones.stock.bytes.begin(), bones.stock.bytes.end(), std::byte{255});
  return {.work = sized(size, "radiograph"),
          .operands = {radiograph, output(Scalar::kU8, size), output(Scalar::kU16, size), output(Scalar::kU8, size),
                       output(Scalar::kU8, {size.rows, size.cols, 3}), bones},
          .parameters = {kWhite},
          .tolerance = kEither,
          .outliers = static_cast<double>(bone_pixels) / 4 / static_cast<double>(size.cells())};
}

/// The grader's references of the five stages, at the sizes that they are graded on. They use one core and doubles.
void on_cpu(const HostArguments& arguments, const std::function<const Exercise&(const std::string&)>& stage) {
  PictureInput input{Array(Scalar::kU16, arguments[0].shape)};
  std::copy_n(arguments[0].as<std::byte>(), input.picture.bytes.size(), input.picture.bytes.begin());
  const auto run_reference = [&](const char* name) {
    const Exercise& exercise = stage(name);
    exercise.reference(exercise.case_from_picture(input));
  };
  run_reference("lungs");
  for (const bones::Shoulder& side : bones::shoulders_of(input.picture)) {
    bones::move_snakes(side.edges, bones::first_snake(side.edges), bones::shoulder::kSpacing, bones::shoulder::kForces,
                       bones::shoulder::kSteps);
    run_reference("clavicle_removal");
  }
}

const BenchmarkRegistration kBenchmark({
    .name = "clavicle",
    .exercises = {"clavicle_removal", "clavicle_edges", "radon", "snake", "lungs"},
    .is_pipeline = true,
    .has_timed_call = true,
    .large = {1024, 1024},
    .workload = workload,
    .flops = flops_per_cell(0),
    .cpu_name = "the stages' references",
    .glue = {"capstone/pipeline.cu", "capstone/shrink.cu", "capstone/lungs.cu", "capstone/clavicles.cu",
             "capstone/removal.cu", "capstone/enlarge.cu"},
    .stages_on_cpu = on_cpu,
});

}  // namespace
}  // namespace lab::removal
