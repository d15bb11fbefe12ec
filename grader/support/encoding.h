// Characters, and the bytes that stand for them. ICU does the work.
#pragma once

#include <string>
#include <string_view>

namespace lab {

/// Zero past the end.
inline unsigned byte_at(std::string_view text, size_t i) {
  return i < text.size() ? static_cast<unsigned char>(text[i]) : 0;
}

/// ICU's name for the form of Unicode that it finds in `bytes`. If it finds none, `legacy`, which is what Excel writes.
std::string encoding_of(std::string_view bytes, const char* legacy = "windows-1252");

/// Between that encoding and UTF-8.
std::string decoded(std::string_view bytes, const std::string& encoding);
std::string encoded_as(std::string_view text, const std::string& encoding);

/// For comparing names: the same for all texts that differ only in case, or in how their accents are composed.
std::string normalised(std::string_view text);

}  // namespace lab
