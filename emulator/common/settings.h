#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "emulator/report/gpu.h"
#include "emulator/report/trace.h"

namespace emu {

enum class Order : uint8_t { kAscending, kDescending, kShuffled };

/// The options of emulator/report/options.h, read from the environment once.
struct Settings {
  std::string report_file;
  std::string writers_file;
  bool all_checks = true;
  bool samples_checks = true;  ///< Whether a long kernel gets them on a sample of its blocks only.
  bool counters = false;
  std::optional<EstimateRequest> estimate;
  std::optional<TraceRequest> trace;
  bool portable = false;
  bool no_avx512 = false;
  std::vector<std::string> ptx_files;
  std::vector<std::string> library_folders;
  uint64_t max_steps = 0;
  unsigned multiprocessors = 8;
  Order order = Order::kAscending;
  uint64_t order_seed = 0;
  uint64_t sample_steps = 0;  ///< Zero runs every block.
  int devices = 1;
  size_t device_bytes = 0;
};

const Settings& settings();

}  // namespace emu
