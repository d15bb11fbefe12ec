// What efficiency marks are given for. Each is a figure worked out from the emulator's counters; less is better.
#pragma once

#include <string_view>

#include "emulator/report/report.h"

namespace lab {

/// A figure, with the line that is most to blame for it and what to try there.
struct Reading {
  double value = 0;
  emu::Place place;
  std::string_view advice;
};

struct Measure {
  std::string_view kind;  ///< Of the warning when it is over its limit.
  std::string_view name;
  std::string_view unit;
  /// `cells` is the size of the output, for figures such as loads per pixel.
  double (*value)(const emu::Counters&, double cells);
  double (*slowdown)(double value) = nullptr;  ///< Not used. It is here so that exercises that set it still compile.
  /// The raw count that finds the line most to blame; null where the fault lies with the launch.
  uint64_t (*blame)(const emu::Counters&);
  std::string_view advice;
  /// For a measure of the host's work in the rounds that call.cpp marks. It stands in for `value`, `blame` and
  /// `advice`.
  Reading (*read_rounds)(const std::vector<emu::Round>&) = nullptr;
  bool per_input_cell = false;  ///< Makes `cells` the size of the largest buffer, for an output that is a summary.
};

/// The percentage of a warp's 32 lanes that sat out the average instruction.
const Measure& idle_lanes();

/// 32-byte sectors for each global load or store of a warp. A request for more than 128 bytes counts as several, so
/// that wide loads, which are good, do not look scattered.
const Measure& sectors_per_request();

/// Extra passes through shared memory for each request to it.
const Measure& bank_conflicts_per_request();

/// The stores that warps make, for a warp's worth of the output. Full warps that write each cell once make 1.
const Measure& stores_per_32_cells();

/// All the sectors loaded and stored, for a warp's worth of the output. Reading and writing each float once takes 8.
const Measure& sectors_per_32_cells();

/// The percentage of all instructions that the busiest block of each launch ran: 100 where one block does everything.
const Measure& work_in_one_block();

/// All of the above. A rubric sets a limit on one by its name.
inline std::vector<Measure> usual_measures() {
  return {idle_lanes(),          sectors_per_request(),  bank_conflicts_per_request(),
          stores_per_32_cells(), sectors_per_32_cells(), work_in_one_block()};
}

}  // namespace lab
