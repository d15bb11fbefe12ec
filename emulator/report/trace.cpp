#include "emulator/report/trace.h"

#include <algorithm>
#include <bit>
#include <fstream>

#include "emulator/report/place_json.h"

namespace emu {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BufferCell, buffer, index)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceRequest, file, most_steps, launch, block, with_next_block, thread, element,
                                   columns, value_offset, is_unwritten, must_stay, needed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TracedVariable, name, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TracedAccess, buffer, kind, space, bytes, mask, offsets, cells, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SharedArray, name, columns, length, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TracedStep, launch, block, warp, mask, place, continuing, variables, accesses,
                                   shared)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TracedLaunch, call, grid, block)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TracedThread, launch, block, thread)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoryLine, text, place)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputUse, cell, paths, steers, fate)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trace, launches, places, steps, steps_run, is_cut, focus, story, is_stored, inputs,
                                   writers)

namespace {

bool is_consistent(const Trace& trace) {
  const auto is_shaped = [](const TracedLaunch& launch) {
    return std::ranges::count(launch.grid, 0U) + std::ranges::count(launch.block, 0U) == 0;
  };
  return std::ranges::all_of(trace.launches, is_shaped) &&
         std::ranges::all_of(trace.steps, [&](const TracedStep& step) {
           const auto fits_lanes = [&](const TracedVariable& variable) {
             return variable.values.size() == 1 || std::ssize(variable.values) == std::popcount(step.mask);
           };
           const auto fits_mask = [](const TracedAccess& access) {
             const size_t lanes = std::popcount(access.mask);
             return access.offsets.size() == lanes && access.cells.size() == lanes && access.values.size() == lanes;
           };
           return step.launch < trace.launches.size() && step.place < trace.places.size() &&
                  std::ranges::all_of(step.variables, fits_lanes) && std::ranges::all_of(step.accesses, fits_mask);
         });
}

}  // namespace

std::string to_json_text(const TraceRequest& request) { return nlohmann::json(request).dump(); }

std::string to_json_text(const Trace& trace) {
  return nlohmann::json(trace).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

TraceRequest read_trace_request(const std::filesystem::path& file) {
  return nlohmann::json::parse(std::ifstream(file)).get<TraceRequest>();
}

Trace trace_from_json(const std::string& text) {
  try {
    auto trace = nlohmann::json::parse(text).get<Trace>();
    return is_consistent(trace) ? trace : Trace();
  } catch (const nlohmann::json::exception&) {
    return {};
  }
}

}  // namespace emu
