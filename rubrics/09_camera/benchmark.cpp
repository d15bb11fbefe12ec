#include "rubrics/shared/window/benchmark.h"

namespace lab::camera {
namespace {

const BenchmarkRegistration kBenchmark({
    .name = "camera",
    .exercises = {"camera"},
    .has_timed_call = true,
    .large = {512, 640},
    .workload = [](Random& random, Shape size) { return window::workload_in(Memory::kHost, random, size, "frame"); },
    .flops = flops_per_cell(2),
    .on_cpu = window::on_cpu,
    .peer = Peer{.name = "allocate and copy anew", .is_pageable = true},
});

}  // namespace
}  // namespace lab::camera
