// What the host does for each frame, as efficiency measures. A frame is a round of the emulator's report.
#pragma once

#include "grader/exercise/measures.h"

namespace lab::camera {

/// Of memory and of streams, in the average frame after the first: an answer may wait for that one to set up.
const Measure& allocations_per_frame();

/// The percentage of the copied bytes beside which no kernel can run. A kernel hides no more bytes of a copy than it
/// moves itself, so that a token band hides nothing.
const Measure& copying_without_overlap();

}  // namespace lab::camera
