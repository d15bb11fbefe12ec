// Source lines: which of them are the user's, and a small number for each.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "emulator/report/report.h"

namespace emu {

/// Stands for a Place wherever one is kept per instruction or per access.
using LineId = uint32_t;
inline constexpr LineId kNoLine = 0;

LineId line_id(const Place& place);
const Place& place_of(LineId line);

/// Whose code a file holds. Findings point only at the user's.
enum class Author {
  kUser,
  kSystem,   ///< Headers that wrap one operation for the user, such as atomicAdd.
  kLibrary,  ///< Thrust, CUB, libcu++ and cooperative groups, which keep state of their own.
};
Author author_of(const std::string& file);

/// The text of a line, or nothing where its file cannot be read.
std::string source_text(const Place& place);

/// "line 12", or "line 12 of other.cu" where `line` is in another file than `seen_from`.
std::string line_phrase(LineId line, LineId seen_from);

}  // namespace emu
