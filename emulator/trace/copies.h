// The part of a story that the host's copies and fills play.
#pragma once

#include "emulator/trace/teller.h"

namespace emu {

struct CopiesFollowed {
  bool expects_kernel = true;  ///< False where a copy or a fill is the whole story.
  std::string near_miss;       ///< Sentences on the nearest copy into the buffer that left the element out, if any.
};

/// Moves the teller on to the buffer that its element was copied from, as often as it was copied.
CopiesFollowed follow_copies(Teller& teller);

}  // namespace emu
