#include "emulator/trace/teller.h"

#include <fmt/format.h>

#include <algorithm>

#include "emulator/trace/wording.h"

namespace emu {

std::string Teller::name_of(uint64_t element) const {
  // The buffer's elements may be parts of a larger struct there.
  const Region* region = memory.nearest(buffer.address);
  const uint64_t offset = region != nullptr ? buffer.address - region->address + element * buffer.element_bytes : 0;
  const bool has_structs = region != nullptr && region->type != nullptr &&
                           region->type->kind == ptx::DebugType::kStruct && region->type->bytes > buffer.element_bytes;
  return has_structs && offset < region->size ? cell_text(*region, offset, static_cast<unsigned>(buffer.element_bytes))
                                              : fmt::format("{}[{}]", buffer.name, element);
}

TracedTouch Teller::touch_at(NodeId id) const {
  const ValueNode& node = all.nodes[id];
  const LineStep& step = all.steps[node.step];
  return {id, step.thread(node.lane), step.line, &step.touches[node.touch], node.lane};
}

std::vector<TracedTouch> Teller::stores_into_buffer() const {
  std::vector<TracedTouch> stores;
  for (NodeId id = 0; id < std::min<size_t>(horizon, all.nodes.size()); ++id) {
    if (all.nodes[id].kind == ValueNode::kStore && touch_at(id).address() - buffer.address < buffer.bytes)
      stores.push_back(touch_at(id));
  }
  return stores;
}

void Teller::tell_launch(uint32_t launch) {
  if (!launches_told.insert(launch).second) return;
  const LineId line = all.launches[launch].launched_at.line();
  const std::string number =
      all.launches.size() > 1 ? fmt::format("Launch {} of {}", launch + 1, all.launches.size()) : "The launch";
  say(fmt::format("{}{}: {}", number, line == kNoLine ? "" : ", at " + line_phrase(line, line),
                  all.launches[launch].shape.call));
}

void Teller::tell_lines(const TracedThread& who, size_t most, size_t last_step,
                        const std::map<uint32_t, Relevance>& relevant) {
  const size_t room = std::max(kMostLines, lines_told + kFewLines) - lines_told;
  for (StoryLine& line : thread_lines(all, who, last_step, relevant, std::min(most, room), memory)) {
    if (line.place.line != 0) ++lines_told;
    places_told.insert(line.place);
    story.lines.push_back(std::move(line));
  }
  if (story.thread == TracedThread()) story.thread = who;
}

std::string call_phrase(const HostCopy& copy) {
  const LineId line = copy.called_at.line();
  return line == kNoLine ? copy.function : fmt::format("{} at {}", copy.function, line_phrase(line, line));
}

}  // namespace emu
