#include "grader/speed/constant.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "grader/support/errors.h"
#include "grader/support/text.h"

namespace lab {
namespace {

bool is_name_letter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// The value that `line` gives to the name which ends at `end`. It is empty if the line defines no such constant.
std::string_view value_after(std::string_view line, size_t start, size_t end) {
  const std::string_view before = trimmed(line.substr(0, start));
  const std::string_view rest = trimmed(line.substr(end));
  if (before.starts_with('#')) return before.ends_with("define") && line.substr(end, 1) != "(" ? rest : "";
  if (!contains(before, "const") || !rest.starts_with('=') || rest.starts_with("==")) return "";
  return trimmed(rest.substr(1, rest.find_first_of(",;") - 1));
}

}  // namespace

SweptConstant parse_constant(const std::string& text) {
  constexpr size_t kMostValues = 16;
  const size_t equals = std::min(text.find('='), text.size());
  SweptConstant constant{text.substr(0, equals)};
  std::istringstream values(text.substr(std::min(equals + 1, text.size())));
  for (std::string value; std::getline(values, value, ',');) constant.values.emplace_back(trimmed(value));
  if (constant.name.empty() || !std::ranges::all_of(constant.name, is_name_letter) || constant.values.empty() ||
      constant.values.size() > kMostValues || !std::ranges::all_of(constant.values, is_digits)) {
    throw UsageError(fmt::format(
        "--constant takes a name and up to {} whole numbers, such as kTile=8,16,32, not \"{}\".", kMostValues, text));
  }
  return constant;
}

Definition find_definition(const std::string& source, const std::string& name) {
  std::vector<Definition> found;
  for (const std::string_view whole : split_lines(source)) {
    const std::string_view line = whole.substr(0, std::min(whole.find("//"), whole.find("/*")));
    for (size_t at = line.find(name); at != std::string_view::npos; at = line.find(name, at + 1)) {
      const size_t end = at + name.size();
      if ((at > 0 && is_name_letter(line[at - 1])) || (end < line.size() && is_name_letter(line[end]))) continue;
      const std::string_view value = value_after(line, at, end);
      if (!value.empty()) found.push_back({static_cast<size_t>(value.data() - source.data()), value.size()});
    }
  }
  if (found.size() == 1) return found.front();
  throw UsageError(fmt::format(
      "The file must define {0} exactly once, as `constexpr int {0} = 16;` or `#define {0} 16`. It has {1}.", name,
      counted(found.size(), "such definition")));
}

}  // namespace lab
