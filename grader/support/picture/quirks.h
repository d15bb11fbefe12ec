// Files that OpenCV would misread in silence, or refuse for no good reason.
#pragma once

#include <string>
#include <string_view>

namespace lab {

/// What is left to do to the decoded pixels.
struct Touches {
  unsigned orientation = 1;  ///< As EXIF numbers them. 1 is upright.
  bool invert = false;
  bool in_colour = false;  ///< Whether the decoder must be told so, or it would make the picture grey.
  double gain = 1;
  std::string_view refusal;  ///< Completes "FILE is ...", where the file should not be decoded at all.
};

/// Takes out of `bytes` what it leaves to the caller, so that an OpenCV which does know better cannot do it twice.
Touches work_round_quirks(std::string& bytes);

}  // namespace lab
