// An exercise's hints.md, whose hints are folded so that a page shows none of them unasked.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lab {

struct HintPart {
  std::string text;  ///< A paragraph is one line, with its `code` still between backticks.
  bool is_code = false;
};

using Hint = std::vector<HintPart>;

/// Each hint lies between </summary> and </details>, and holds paragraphs and fenced code.
std::vector<Hint> parse_hints(std::string_view markdown);

}  // namespace lab
