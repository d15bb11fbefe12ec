#include "grader/base/encoding.h"

#include <algorithm>

namespace lab {
namespace {

// The characters from byte 128 on, up to the last that differs from Latin-1's. Small systems' iconv lacks both.
constexpr std::u16string_view kWindows1252 =
    u"\u20AC\uFFFD\u201A\u0192\u201E\u2026\u2020\u2021\u02C6\u2030\u0160\u2039\u0152\uFFFD\u017D\uFFFD"
    u"\uFFFD\u2018\u2019\u201C\u201D\u2022\u2013\u2014\u02DC\u2122\u0161\u203A\u0153\uFFFD\u017E\u0178";
constexpr std::u16string_view kDos437 =
    u"\u00C7\u00FC\u00E9\u00E2\u00E4\u00E0\u00E5\u00E7\u00EA\u00EB\u00E8\u00EF\u00EE\u00EC\u00C4\u00C5"
    u"\u00C9\u00E6\u00C6\u00F4\u00F6\u00F2\u00FB\u00F9\u00FF\u00D6\u00DC\u00A2\u00A3\u00A5\u20A7\u0192"
    u"\u00E1\u00ED\u00F3\u00FA\u00F1\u00D1\u00AA\u00BA\u00BF\u2310\u00AC\u00BD\u00BC\u00A1\u00AB\u00BB"
    u"\u2591\u2592\u2593\u2502\u2524\u2561\u2562\u2556\u2555\u2563\u2551\u2557\u255D\u255C\u255B\u2510"
    u"\u2514\u2534\u252C\u251C\u2500\u253C\u255E\u255F\u255A\u2554\u2569\u2566\u2560\u2550\u256C\u2567"
    u"\u2568\u2564\u2565\u2559\u2558\u2552\u2553\u256B\u256A\u2518\u250C\u2588\u2584\u258C\u2590\u2580"
    u"\u03B1\u00DF\u0393\u03C0\u03A3\u03C3\u00B5\u03C4\u03A6\u0398\u03A9\u03B4\u221E\u03C6\u03B5\u2229"
    u"\u2261\u00B1\u2265\u2264\u2320\u2321\u00F7\u2248\u00B0\u2219\u00B7\u221A\u207F\u00B2\u25A0\u00A0";

bool is_surrogate(char32_t code) { return code >= 0xD800 && code < 0xE000; }

bool is_utf8(std::string_view text) {
  for (size_t i = 0; i < text.size();) {
    const size_t start = i;
    if (take_utf8(text, i) == kReplacement && text.substr(start, 3) != "\uFFFD") return false;
  }
  return true;
}

}  // namespace

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int extra = 1 + static_cast<int>(code >= 0x800) + static_cast<int>(code >= 0x10000);
  text += static_cast<char>((0xFF80U >> extra) | (code >> (6 * extra)));
  for (int shift = 6 * (extra - 1); shift >= 0; shift -= 6) text += static_cast<char>(0x80 | ((code >> shift) & 0x3F));
}

char32_t take_utf8(std::string_view text, size_t& i) {
  const unsigned lead = byte_at(text, i++);
  if (lead < 0x80) return lead;
  if (lead < 0xC2 || lead > 0xF4) return kReplacement;
  const size_t extra = 1 + static_cast<size_t>(lead >= 0xE0) + static_cast<size_t>(lead >= 0xF0);
  char32_t code = lead & (0x3FU >> extra);
  for (size_t k = 0; k < extra; ++k) {
    if ((byte_at(text, i + k) & 0xC0) != 0x80) return kReplacement;
    code = (code << 6) | (byte_at(text, i + k) & 0x3F);
  }
  i += extra;
  const bool overlong = (extra == 2 && code < 0x800) || (extra == 3 && code < 0x10000);
  return overlong || is_surrogate(code) || code > 0x10FFFF ? kReplacement : code;
}

std::optional<bool> utf16_is_big_endian(std::string_view bytes) {
  // Without a byte-order mark, UTF-16 shows by the zero half of its first character, which in source code is ASCII.
  const bool even = !bytes.empty() && bytes.size() % 2 == 0;
  if (bytes.starts_with("\xFF\xFE") || (even && bytes[0] != 0 && bytes[1] == 0)) return false;
  if (bytes.starts_with("\xFE\xFF") || (even && bytes[0] == 0 && bytes[1] != 0)) return true;
  return std::nullopt;
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](size_t i) -> char32_t {
    return big_endian ? byte_at(bytes, i) << 8 | byte_at(bytes, i + 1) : byte_at(bytes, i + 1) << 8 | byte_at(bytes, i);
  };
  std::string text;
  for (size_t i = 0; i + 1 < bytes.size(); i += 2) {
    char32_t code = unit(i);
    if ((code & 0xFC00) == 0xD800 && (unit(i + 2) & 0xFC00) == 0xDC00) {
      code = 0x10000 + ((code & 0x3FF) << 10) + (unit(i + 2) & 0x3FF);
      i += 2;
    }
    append_utf8(text, is_surrogate(code) ? kReplacement : code);
  }
  return text;
}

std::string to_utf16(std::string_view text, bool big_endian) {
  std::string bytes;
  const auto append = [&](char32_t unit) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  };
  for (size_t i = 0; i < text.size();) {
    const char32_t code = take_utf8(text, i);
    if (code >= 0x10000) append(0xD800 + ((code - 0x10000) >> 10));
    append(code >= 0x10000 ? 0xDC00 + (code & 0x3FF) : code);
  }
  return bytes;
}

std::string as_utf8(std::string_view bytes, CodePage otherwise) {
  if (is_utf8(bytes)) return std::string(bytes);
  const std::u16string_view table = otherwise == CodePage::kDos437 ? kDos437 : kWindows1252;
  std::string text;
  for (const unsigned char c : bytes) append_utf8(text, c >= 128 && c - 128U < table.size() ? table[c - 128] : c);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::transform(lower.begin(), lower.end(), lower.begin(), [](char c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; });
  return lower;
}

}  // namespace lab
