// What the parts of a story share: the element that it has come to, and what has been said.
#pragma once

#include <set>

#include "emulator/trace/story.h"
#include "emulator/trace/thread_lines.h"

namespace emu {

/// A load or a store, and where it went.
struct TracedTouch {
  NodeId id = kNoValue;
  TracedThread who;
  LineId line = kNoLine;
  const MemoryTouch* touch = nullptr;
  unsigned lane = 0;

  uint64_t address() const { return touch->region->address + touch->offsets[lane]; }
};

struct Teller {
  /// Lines of the source: for one thread, for the first of several, for a side remark, and in all.
  static constexpr size_t kLinesOfOne = 10;
  static constexpr size_t kLinesOfFirst = 7;
  static constexpr size_t kFewLines = 4;
  static constexpr size_t kMostLines = 13;

  Recording& all;
  const TraceRequest& request;
  AddressSpace& memory;
  RecordedBuffer buffer;  ///< With `cell`, the element that the story has come to.
  uint64_t cell = 0;
  NodeId horizon = UINT32_MAX;  ///< Later stores came after the buffer was copied.
  Story story;
  std::set<uint32_t> launches_told;
  std::set<Place> places_told;
  size_t lines_told = 0;

  uint64_t address() const { return buffer.address + cell * buffer.element_bytes + request.value_offset; }
  uint64_t cell_of(const TracedTouch& store) const { return (store.address() - buffer.address) / buffer.element_bytes; }
  std::string name_of(uint64_t element) const;
  TracedTouch touch_at(NodeId id) const;
  std::vector<TracedTouch> stores_into_buffer() const;

  void say(std::string sentence) { story.lines.push_back({std::move(sentence)}); }
  /// Each launch is told once.
  void tell_launch(uint32_t launch);
  void tell_lines(const TracedThread& who, size_t most, size_t last_step = SIZE_MAX,
                  const std::map<uint32_t, Relevance>& relevant = {});
};

/// "cudaMemcpy at line 12"
std::string call_phrase(const HostCopy& copy);

}  // namespace emu
