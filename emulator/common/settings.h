#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace emu {

/// The options of emulator/report/options.h, read from the environment once.
struct Settings {
  std::string report_file;
  std::string writers_file;
  bool all_checks = true;
  bool counters = false;
  bool portable = false;
  std::vector<std::string> ptx_files;
  uint64_t max_steps = 0;
};

const Settings& settings();

}  // namespace emu
