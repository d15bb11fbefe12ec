// What a picture file's bytes say before any decoder sees them.
#pragma once

#include <cstddef>
#include <string_view>

namespace lab {

struct Format {
  std::string_view name;  ///< Empty if unknown.
  bool supported = false;
};

Format format_of(std::string_view bytes);

/// Whether a JPEG, PNG or WebP file stops before its end. The JPEG decoder would fill the rest with grey, in silence.
bool is_cut_short(std::string_view bytes);

/// The number in `count` bytes from `at`, or in as many of them as there are.
size_t big_endian(std::string_view bytes, size_t at, size_t count);
size_t little_endian(std::string_view bytes, size_t at, size_t count);

}  // namespace lab
