// Characters, and the bytes that stand for them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lab {

inline constexpr char32_t kReplacement = 0xFFFD;

/// Zero past the end.
inline unsigned byte_at(std::string_view text, size_t i) {
  return i < text.size() ? static_cast<unsigned char>(text[i]) : 0;
}

void append_utf8(std::string& text, char32_t code);

/// Reads the character at `i` and moves past it. A byte that starts no valid sequence reads as kReplacement.
char32_t take_utf8(std::string_view text, size_t& i);

/// Nothing unless `bytes` are UTF-16.
std::optional<bool> utf16_is_big_endian(std::string_view bytes);

std::string from_utf16(std::string_view bytes, bool big_endian);
std::string to_utf16(std::string_view text, bool big_endian);

enum class CodePage : uint8_t {
  kWindows1252,  ///< Latin-1, as Windows saves it.
  kDos437,       ///< For the names in a zip.
};

/// `bytes` themselves if they are valid UTF-8, and else read in a code page.
std::string as_utf8(std::string_view bytes, CodePage otherwise = CodePage::kWindows1252);

/// Changes only A to Z.
std::string lower_case(std::string_view text);

}  // namespace lab
