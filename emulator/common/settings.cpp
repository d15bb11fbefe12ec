#include "emulator/common/settings.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "emulator/common/limits.h"
#include "emulator/report/options.h"

namespace emu {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<std::string> lines_in(const char* name) {
  std::vector<std::string> lines;
  std::istringstream text(variable(name));
  for (std::string line; std::getline(text, line);) {
    if (!line.empty()) lines.push_back(line);
  }
  return lines;
}

int count_in(const char* name, int usual, int most) {
  const std::string text = variable(name);
  if (text.empty()) return usual;
  for (int count = 1; count <= most; ++count) {
    if (text == std::to_string(count)) return count;
  }
  std::fprintf(stderr, "%s must be a number from 1 to %d.\n", name, most);
  std::_Exit(option::kStoppedStatus);
}

Settings read_environment() {
  Settings read;
  read.report_file = variable(option::kReport);
  read.writers_file = variable(option::kWriters);
  read.all_checks = variable(option::kChecks) != "bounds";
  read.counters = variable(option::kCounters) == "1";
  if (const std::string file = variable(option::kTrace); !file.empty()) read.trace = read_trace_request(file);
  read.samples_checks = read.all_checks && variable(option::kChecks) != "all" && !read.counters &&
                        read.writers_file.empty() && !read.trace;
  read.portable = variable(option::kPortable) == "1";
  read.no_avx512 = variable(option::kNoAvx512) == "1";
  read.ptx_files = lines_in(option::kPtx);
  read.library_folders = lines_in(option::kLibraries);
  read.max_steps = std::strtoull(variable(option::kMaxSteps).c_str(), nullptr, 10);
  if (read.max_steps == 0) read.max_steps = limit::kStepsWithoutProgress;
  const std::string order = variable(option::kOrder);
  if (!order.empty() && order != "ascending")
    read.order = order == "descending" ? Order::kDescending : Order::kShuffled;
  read.order_seed = std::strtoull(order.c_str(), nullptr, 10);
  read.sample_steps = std::strtoull(variable(option::kSampleSteps).c_str(), nullptr, 10);
  const uint64_t multiprocessors = std::strtoull(variable(option::kMultiprocessors).c_str(), nullptr, 10);
  if (multiprocessors != 0) read.multiprocessors = std::min<uint64_t>(multiprocessors, 1024);
  if (const std::string file = variable(option::kEstimate); !file.empty()) {
    read.estimate = read_estimate_request(file);
    read.multiprocessors = read.estimate->gpu.multiprocessors;
  }
  read.devices = count_in(option::kDevices, 1, option::kMostDevices);
  read.device_bytes = static_cast<size_t>(count_in(option::kMemory, option::kUsualGib, option::kMostGib)) << 30;
  return read;
}

}  // namespace

// Like the emulator's other process-wide objects it is never destroyed: programs call CUDA from static destructors.
const Settings& settings() {
  static const auto& instance = *new Settings(read_environment());
  return instance;
}

}  // namespace emu
