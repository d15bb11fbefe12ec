#include "rubrics/shared/window/benchmark.h"

namespace lab::window {
namespace {

const BenchmarkRegistration kBenchmark({
    .name = "window",
    .exercises = {"window"},
    .workload = [](Random& random, Shape size) { return workload_in(Memory::kDevice, random, size, "16-bit pixels"); },
    .flops = flops_per_cell(2),
    .on_cpu = on_cpu,
    .peer = Peer{"grid-stride <<<256, 256>>>"},
});

}  // namespace
}  // namespace lab::window
