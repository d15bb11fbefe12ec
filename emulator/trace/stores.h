// The part of a story that tells how a thread came to store a value.
#pragma once

#include "emulator/trace/teller.h"

namespace emu {

/// The thread's own lines.
void tell_store(Teller& teller, const TracedTouch& store);

/// Also those of the threads that wrote what it read, and what went into the value from the host or a texture.
void tell_store_and_sources(Teller& teller, const TracedTouch& store);

}  // namespace emu
