// What one thread did, with one entry for each line of the source.
#pragma once

#include <map>

#include "emulator/trace/recording.h"

namespace emu {

/// What a step has given to a result.
enum class Relevance : uint8_t { kNone, kAddress, kDecision, kValue };

/// The lines that `who` ran up to the step `last`, with their values. Where there are more than `most`, loops and the
/// most relevant stay, and of those the latest; a last entry has the values of the rest. No `relevant` steps means that
/// all are.
std::vector<StoryLine> thread_lines(const Recording& recording, const TracedThread& who, size_t last,
                                    const std::map<uint32_t, Relevance>& relevant, size_t most, AddressSpace& memory);

}  // namespace emu
