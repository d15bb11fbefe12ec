#include "grader/exercise/benchmark.h"

namespace lab::greyscale {
namespace {

constexpr size_t kSide = 8192;

const BenchmarkRegistration kBenchmark({
    .name = "greyscale",
    .exercise = "greyscale",
    .work = "8192 x 8192 RGBA pixels",
    .bytes = kSide * kSide * (4 + 1),
    .size = {kSide, kSide, 4},
    .trial_size = {256, 512, 4},
    .make_case =
        [](const Exercise& exercise, Random& random, Shape size) {
          return exercise.case_from_picture({random_array(random, Scalar::kU8, size, 0, 256)});
        },
    // NPP rounds where the exercise drops the fraction.
    .peer = Peer{.name = "NPP", .source = "npp.cu", .libraries = {"nppicc", "nppc"}, .tolerance = 1},
});

}  // namespace
}  // namespace lab::greyscale
