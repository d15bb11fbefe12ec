#include "tests/emulator/driver/expectations.h"

#include <iomanip>
#include <regex>
#include <sstream>

namespace proof {

std::vector<Mark> marks(const Case& test, const std::string& keyword) {
  static const std::regex comment(" *//.*");
  const std::regex marked(" *// " + keyword + "(?:: (.*))?");
  const std::vector<std::string> lines = read_lines(test.source);
  std::vector<Mark> found;
  for (int i = test.first_line - 1; i < test.last_line; ++i) {
    std::smatch match;
    if (!std::regex_match(lines[i], match, marked)) continue;
    int code = i;
    while (std::regex_match(lines.at(code), comment)) ++code;
    found.push_back({match[1], code + 1});
  }
  return found;
}

std::vector<std::string> words_of(const Mark& mark) {
  std::istringstream stream(mark.text);
  std::vector<std::string> words;
  for (std::string word; stream >> std::quoted(word);) words.push_back(word);
  return words;
}

}  // namespace proof
