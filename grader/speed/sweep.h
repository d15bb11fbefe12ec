// `lab sweep`: one answer, launched with one block after another. The source is not touched and is compiled once; the
// timer replaces the block of each launch, and the grid with one that covers the same threads (timer/hooks.h).
// To sweep a constant in its place, a copy of the source is compiled for each value.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grader/speed/constant.h"
#include "grader/speed/timing.h"

namespace lab {

struct SweepCounter {
  std::string_view key;  ///< In JSON.
  std::string_view title;
  std::string_view unit;
  int decimals = 0;
};

inline constexpr std::array kSweepCounters = {
    SweepCounter{"idle_lanes", "idle lanes", "%", 0},
    SweepCounter{"sectors_per_request", "sectors per request", "", 1},
    SweepCounter{"sectors_per_32_cells", "sectors per 32 results", "", 1},
};

struct SweptBlock {
  Block block;
  bool is_own = false;  ///< Whether it is the one that the file launches.
  std::string status;   ///< A verdict's name, or "refused" for a launch that CUDA does not allow.
  std::string reason;
  std::optional<std::array<double, kSweepCounters.size()>> counters;  ///< Only for a pass, like the time.
  std::optional<TimeSummary> time;
  std::optional<double> estimated_us;
  std::string value;  ///< Of the constant, in a sweep of one.

  [[nodiscard]] std::string name() const {
    return value.empty() ? std::to_string(block.x) + " x " + std::to_string(block.y) : value;
  }
};

struct Sweep {
  std::string exercise;
  std::string file;
  std::string device;  ///< Empty with no GPU.
  std::string counted_on;
  std::string timed_on;
  std::string estimated_on;  ///< The GPU and the work.
  std::string constant;
  Verdict verdict = Verdict::kPass;  ///< Of the file as it stands.
  std::string problem;               ///< Why the file cannot be swept, if it cannot.
  std::vector<SweptBlock> blocks;
};

/// "32x8" or "256". Throws UsageError.
Block parse_block(const std::string& text);

struct SweepOptions {
  std::optional<Gpu> gpu;
  std::string estimate;  ///< A file of gpus/, or empty for no estimates.
};

/// With no `blocks`, the usual ones from 1 x 1 to past the limit. The file's own is always among them. The emulator
/// checks and counts each block, and only one that passes there is timed on the GPU.
Sweep sweep(const Answer& answer, std::vector<Block> blocks, const SweepOptions& options);

/// Likewise for the values of a constant. Throws UsageError if the file does not define it.
Sweep sweep_constant(const Answer& answer, SweptConstant constant, const SweepOptions& options);

/// Gives a time to each block that has passed. `build` has the timer, and `test` serves if no benchmark does.
void time_blocks(const Answer& answer, const Build& build, Mode mode, const Benchmark* benchmark, const Case& test,
                 Sweep& sweep);

std::string sweep_text(const Sweep& sweep);
std::string sweep_json(const Sweep& sweep);
std::string sweep_svg(const Sweep& sweep);

}  // namespace lab
