// The part of a story that tells why threads left an element out.
#pragma once

#include "emulator/trace/teller.h"

namespace emu {

/// `stores` are all that went into the buffer.
void tell_gap(Teller& teller, const std::vector<TracedTouch>& stores);

/// A launch after that of `store` that wrote other elements of the buffer may have been meant to write this one too.
void tell_later_launch(Teller& teller, const TracedTouch& store, std::vector<TracedTouch> stores);

}  // namespace emu
