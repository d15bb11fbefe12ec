#include "grader/course/hints.h"

#include "grader/support/text.h"

namespace lab {
namespace {

std::vector<HintPart> parts_of(std::string_view markdown) {
  std::vector<HintPart> parts(1);
  for (const std::string_view line : split_lines(markdown)) {
    const std::string_view words = trimmed(line);
    HintPart& part = parts.back();
    if (words.starts_with("```")) {
      parts.push_back({.is_code = !part.is_code});
    } else if (part.is_code) {
      part.text.append(line).append("\n");
    } else if (words.empty() || words.starts_with("- ")) {
      parts.push_back({std::string(words)});
    } else {
      part.text.append(part.text.empty() ? "" : " ").append(words);
    }
  }
  std::erase_if(parts, [](const HintPart& part) { return part.text.empty(); });
  return parts;
}

}  // namespace

std::vector<Hint> parse_hints(std::string_view markdown) {
  constexpr std::string_view kStart = "</summary>";
  std::vector<Hint> hints;
  for (size_t at = markdown.find(kStart); at != std::string_view::npos; at = markdown.find(kStart)) {
    markdown.remove_prefix(at + kStart.size());
    hints.push_back(parts_of(markdown.substr(0, markdown.find("</details>"))));
  }
  return hints;
}

}  // namespace lab
