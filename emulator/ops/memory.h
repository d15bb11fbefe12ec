#pragma once

#include "emulator/machine/observer.h"

namespace emu {

/// Moves an access's bytes into the instruction's outputs, or out of its inputs from the second on.
void load_lanes(const Access& access);
void store_lanes(const Access& access);

}  // namespace emu
