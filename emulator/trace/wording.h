// The parts of a recording, as text.
#pragma once

#include "emulator/trace/recording.h"

namespace emu {

/// "256" or "(16, 1)", with as many coordinates as it or the launch's `other` extent uses.
std::string dim3_text(const Extent& size, const Extent& other);

/// "thread (3, 1) of block (0, 7)"
std::string thread_text(const Recording& recording, const TracedThread& who);

/// "tile[2][5]", or "d_rgba[7].y" for a part of an element.
std::string cell_text(const Region& region, size_t offset, unsigned bytes);
std::string cell_text(const MemoryTouch& touch, unsigned lane);
std::string touched_value(const MemoryTouch& touch, unsigned lane, AddressSpace& memory);

/// " at (2.5, 0.5)" for a texture's fetch, and otherwise nothing.
std::string coordinates_text(const MemoryTouch& touch, unsigned lane);
/// Its size and its settings, as the object of "has".
std::string texture_text(const Texture& texture);

}  // namespace emu
