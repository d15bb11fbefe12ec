// How one element of a buffer got its value, or why it got none, in a few lines.
#pragma once

#include "emulator/trace/recording.h"

namespace emu {

struct Story {
  std::vector<StoryLine> lines;
  TracedThread thread;      ///< The one that it is mostly about.
  NodeId store = kNoValue;  ///< That of the element.
};

/// How Recording::faulty came to its fault.
Story story_of_fault(Recording& recording, const TraceRequest& request, AddressSpace& memory);

Story story_of(Recording& recording, const RecordedBuffer& buffer, const TraceRequest& request, AddressSpace& memory);

}  // namespace emu
