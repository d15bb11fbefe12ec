#include "grader/cli/on_demand.h"

// NOLINTNEXTLINE(readability-identifier-naming): it is named after its library.
extern "C" const lab::SpeedCommands lab_speed_commands = {
    lab::bench_command, lab::sweep_command, lab::estimates_command, lab::grade_with_speed, lab::select_benchmarks};
