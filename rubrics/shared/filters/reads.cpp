#include "rubrics/shared/filters/reads.h"

namespace lab::filters {
namespace {

/// Shared memory is counted by the warp, so its idle lanes count too.
constexpr uint64_t kWarpSize = 32;

uint64_t loaded_bytes(const emu::Counters& c) { return c.load_bytes; }
uint64_t loads(const emu::Counters& c) { return c.load_bytes / sizeof(float) + c.texture_fetches; }
uint64_t reads(const emu::Counters& c) { return loads(c) + kWarpSize * c.shared_requests; }

template <uint64_t (*Count)(const emu::Counters&)>
Measure per_pixel(std::string_view kind, std::string_view name, std::string_view advice) {
  return {.kind = kind,
          .name = name,
          .unit = "",
          .value = [](const emu::Counters& c, double pixels) { return Count(c) / pixels; },
          .blame = Count,
          .advice = advice};
}

}  // namespace

double global_loads(const emu::Counters& counters) { return loads(counters) - counters.texture_fetches; }

Measure loads_per_pixel(std::string_view advice) {
  return per_pixel<loads>("repeated-loads", "global loads per pixel", advice);
}

Measure bytes_loaded_per_pixel(std::string_view advice) {
  return per_pixel<loaded_bytes>("repeated-loads", "bytes loaded per pixel", advice);
}

Measure reads_per_pixel(std::string_view advice) {
  return per_pixel<reads>("too-many-reads", "reads per pixel", advice);
}

}  // namespace lab::filters
