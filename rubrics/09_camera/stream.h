// A stream of frames, as a case and as a picture. In each of a case's arrays, a row is a whole frame.
#pragma once

#include <vector>

#include "rubrics/09_camera/parameters.h"
#include "rubrics/shared/window/levels.h"

namespace lab::camera {

struct Stream {
  Array values;
  std::vector<window::Window> windows;  ///< One for each frame.
  FrameMemory memory = FrameMemory::kAnswers;
  size_t spare_pixels = 0;
  size_t passes = 1;
};

Case make_case(std::string name, std::string_view group, Stream stream);

window::Window window_of(const Case& test, size_t frame);
Array frame_of(const Array& frames, size_t frame);
Expected reference(const Case& test);

/// What a camera of 640 x 512 pixels sees as it pans across the picture. Each window spans its own frame's values.
Case case_from_picture(const PictureInput& input);

/// The frames side by side.
Showing show(const PictureInput& input, const Compute& compute);

}  // namespace lab::camera
