// What a picture file's bytes say before any decoder sees them.
#pragma once

#include <string_view>

namespace lab {

struct Format {
  std::string_view name;  ///< Empty if unknown.
  bool supported = false;
};

Format format_of(std::string_view bytes);

/// Whether a JPEG or PNG file stops before its end marker. The JPEG decoder would fill the rest with grey, in silence.
bool is_cut_short(std::string_view bytes);

}  // namespace lab
