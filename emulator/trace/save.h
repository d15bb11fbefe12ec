#pragma once

#include "emulator/trace/recording.h"

namespace emu {

/// Writes the trace that the settings ask for, once. `has_buffers` is false once the named buffers may have gone.
void save_trace(Recording& recording, AddressSpace& memory, bool has_buffers);

}  // namespace emu
