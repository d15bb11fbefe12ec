// Pictures are Arrays of 1 (grey), 3 (RGB) or 4 (RGBA) channels. This is the one place that reads and writes their
// files.
#pragma once

#include <filesystem>

#include "grader/support/array.h"

namespace lab {

/// The exercises' contracts promise these two.
inline constexpr size_t kMaxPictureSide = 32768;
inline constexpr size_t kMaxPicturePixels = size_t{8192} * 8192;

enum class Alpha : uint8_t { kDrop, kKeep };

/// Grey or RGB, of 8 or 16 bits, turned upright. The format is told from the contents, not the name.
/// With Alpha::kKeep, a file that has alpha gives RGBA.
/// Throws UsageError, naming the cause, for a file that is missing, empty, cut short, unsupported or too large.
Array load_picture(const std::filesystem::path& file, Alpha alpha = Alpha::kDrop);

void save_png(const Array& picture, const std::filesystem::path& file);

enum class Encoding : uint8_t { kPng, kJpeg };

/// The bytes of a file, made in haste, for a page to hold.
std::string encoded(const Array& picture, Encoding encoding);

/// 8 bits and `channels` channels. Added alpha is opaque.
Array to_8_bit(const Array& picture, size_t channels);

/// Averages when it shrinks, and repeats pixels when it enlarges.
Array resized(const Array& picture, size_t rows, size_t cols);

/// Shrunk, in proportion, to at most `max_pixels`; unchanged if it has no more than that.
Array shrunk_to(const Array& picture, size_t max_pixels);

}  // namespace lab
