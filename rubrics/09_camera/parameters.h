// Where a case of `camera` keeps its parameters. The grader writes them, and call.cpp reads them.
#pragma once

#include <cstddef>

namespace lab::camera {

enum class FrameMemory {
  kAnswers,  ///< From your_frame_alloc, or else ordinary.
  kPinned,   ///< By the harness: copies to ordinary memory wait by themselves, which would hide a missing wait.
  kOrdinary,
};

inline constexpr size_t kSparePixels = 0;  ///< How much larger than its frames the camera is opened.
inline constexpr size_t kFrameMemory = 1;
inline constexpr size_t kPasses = 2;   ///< How often a GPU plays the frames, so that there are enough to time.
inline constexpr size_t kWindows = 3;  ///< From here on, each frame's low and high.

}  // namespace lab::camera
