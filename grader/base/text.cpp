#include "grader/base/text.h"

#include <algorithm>
#include <cctype>

namespace lab {
namespace {

constexpr char32_t kReplacement = 0xFFFD;
constexpr char kEscape = '\x1B';

unsigned byte_at(std::string_view text, size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0; }

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int extra = 1 + static_cast<int>(code >= 0x800) + static_cast<int>(code >= 0x10000);
  text += static_cast<char>((0xFF80U >> extra) | (code >> (6 * extra)));
  for (int shift = 6 * (extra - 1); shift >= 0; shift -= 6) text += static_cast<char>(0x80 | ((code >> shift) & 0x3F));
}

bool is_surrogate(char32_t code) { return code >= 0xD800 && code < 0xE000; }

/// Reads the character at `i` and moves past it. A byte that starts no valid sequence reads as kReplacement.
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

std::string to_utf8(std::string_view bytes) {
  // Without a byte-order mark, UTF-16 shows by the zero half of its first character, which in source code is ASCII.
  const bool even = !bytes.empty() && bytes.size() % 2 == 0;
  if (bytes.starts_with("\xFF\xFE") || (even && bytes[0] != 0 && bytes[1] == 0)) return from_utf16(bytes, false);
  if (bytes.starts_with("\xFE\xFF") || (even && bytes[0] == 0 && bytes[1] != 0)) return from_utf16(bytes, true);
  return std::string(bytes);
}

/// The index just past the escape sequence whose second character is at `i`.
size_t skip_escape(std::string_view text, size_t i) {
  if (byte_at(text, i) == '[') {
    for (++i; byte_at(text, i) >= 0x20 && byte_at(text, i) < 0x40;) ++i;
  } else if (byte_at(text, i) == ']') {
    i = std::min(text.find_first_of("\a\n\x1B", i), text.size());
    return i;
  }
  return byte_at(text, i) >= 0x20 && byte_at(text, i) < 0x7F ? i + 1 : i;
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  const std::string utf8 = to_utf8(bytes);
  std::string_view rest = utf8;
  while (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
  if (rest.ends_with('\x1A')) rest.remove_suffix(1);  // DOS's end-of-file mark.

  std::string text;
  for (size_t i = 0; i < rest.size(); ++i) {
    if (rest[i] != '\r') {
      text += rest[i];
    } else if (byte_at(rest, i + 1) != '\n') {
      text += '\n';
    }
  }
  return text;
}

std::string printable(std::string_view text) {
  std::string safe;
  for (size_t i = 0; i < text.size();) {
    const char32_t code = take_utf8(text, i);
    const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    if (code == kEscape) i = skip_escape(text, i);
    if (!control || code == '\n' || code == '\t') append_utf8(safe, code);
  }
  return safe;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find('\n', start), text.size());
    lines.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return lines;
}

std::string_view trimmed(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\n");
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(" \t\n") - first + 1);
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (size_t i = 0; i < parts.size(); ++i) text.append(i == 0 ? "" : separator).append(parts[i]);
  return text;
}

std::string grouped(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string counted(uint64_t number, std::string_view noun) {
  return grouped(number).append(" ").append(noun).append(number == 1 ? "" : "s");
}

std::string shell_word(std::string_view word) {
  const auto plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || (c >= '+' && c <= '/'); };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

uint64_t fingerprint(std::string_view text) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const unsigned char c : text) hash = (hash ^ c) * 0x100000001B3;
  return hash;
}

}  // namespace lab
