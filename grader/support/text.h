// Text as people save it, and as we show it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lab {

/// A text file's bytes as UTF-8, with no byte-order mark, and a line feed ending each line.
std::string decode_text(std::string_view bytes);

/// Valid UTF-8 that cannot steer a terminal: escape sequences and control characters, but for tab and line feed, go.
std::string printable(std::string_view text);

std::vector<std::string_view> split_lines(std::string_view text);
std::string_view trimmed(std::string_view text);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// False for an empty text.
bool is_digits(std::string_view text);

/// 1234567 as "1,234,567".
std::string grouped(uint64_t number);

/// "1 pixel", "2,048 pixels".
std::string counted(uint64_t number, std::string_view noun);

/// "7", "7.5", "6.67".
std::string marks_text(double marks);

/// "4.2 us", "1,175 us", "83 ms"
std::string time_text(double us);

/// `word` quoted, if need be, for a command that the user will paste into a shell.
std::string shell_word(std::string_view word);

/// FNV-1a. It tells edits apart and is the same everywhere; it is no defence against forgery.
uint64_t fingerprint(std::string_view text);

}  // namespace lab
