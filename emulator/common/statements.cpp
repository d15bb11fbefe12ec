#include "emulator/common/statements.h"

#include <algorithm>
#include <unordered_map>

namespace emu {
namespace {

constexpr int kLongestStatement = 6;

std::string code_on(const Place& place) {
  std::string text = source_text(place);
  text.resize(std::min(text.size(), text.find("//")));
  text.resize(text.find_last_not_of(" \t\r") + 1);
  return text.erase(0, text.find_first_not_of(" \t"));
}

/// The head of an `if` or a loop is a statement of its own.
bool goes_on(const std::string& code) {
  const bool is_head = code.ends_with("else") ||
                       (code.ends_with(')') && std::ranges::count(code, '(') <= std::ranges::count(code, ')') &&
                        std::ranges::any_of(std::array{"if", "for", "while", "else", "}"},
                                            [&](const char* word) { return code.starts_with(word); }));
  return !code.empty() && code[0] != '#' && !is_head &&
         std::string_view(";{}:/").find(code.back()) == std::string::npos;
}

}  // namespace

LineId statement_start(LineId line) {
  static auto& starts = *new std::unordered_map<LineId, LineId>{{kNoLine, kNoLine}};
  if (const auto known = starts.find(line); known != starts.end()) return known->second;
  Place place = place_of(line);
  for (int lines = 1; lines < kLongestStatement && goes_on(code_on({place.file, place.line - 1})); ++lines)
    --place.line;
  return starts[line] = line_id(place);
}

const std::string& statement_text(LineId start) {
  static auto& texts = *new std::unordered_map<LineId, std::string>;
  const auto [entry, is_new] = texts.try_emplace(start);
  Place place = place_of(start);
  for (int lines = 0; is_new && lines < kLongestStatement; ++lines, ++place.line) {
    const std::string code = code_on(place);
    entry->second += code + ' ';
    if (!goes_on(code)) break;
  }
  return entry->second;
}

bool is_brace(LineId start) {
  const std::string& text = statement_text(start);
  return text.starts_with('}') && text.find_first_not_of(" };") == std::string::npos;
}

}  // namespace emu
