#include "grader/base/suggestion.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "grader/base/text.h"

namespace lab {
namespace {

/// Capitals, dashes and underscores are no difference worth counting, and nor is the number in "04_greyscale".
std::string folded(std::string_view name) {
  std::string plain;
  for (const unsigned char c : name) {
    const bool is_dropped = c == '_' || c == '-' || c == ' ' || (plain.empty() && std::isdigit(c) != 0);
    if (!is_dropped) plain += static_cast<char>(std::tolower(c));
  }
  return plain;
}

/// How many letters must be added, dropped, changed, or swapped with a neighbour.
size_t slips_between(std::string_view a, std::string_view b) {
  std::vector<std::vector<size_t>> slips(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      size_t& fewest = slips[i][j] = std::max(i, j);
      if (i == 0 || j == 0) continue;
      fewest =
          std::min({slips[i - 1][j] + 1, slips[i][j - 1] + 1, slips[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        fewest = std::min(fewest, slips[i - 2][j - 2] + 1);
      }
    }
  }
  return slips.back().back();
}

}  // namespace

std::string suggestion(std::string_view typed, const std::vector<std::string>& known) {
  constexpr size_t kLongest = 100;
  constexpr size_t kShortestPart = 3;
  constexpr size_t kMostOffered = 3;
  const std::string word = folded(typed.substr(0, kLongest));
  const size_t allowed = (word.size() + 1) / 3;
  std::map<size_t, std::vector<std::string>> by_nearness;
  for (const std::string& name : known) {
    const std::string other = folded(name);
    const size_t slips = slips_between(word, other);
    const bool is_part = word.size() >= kShortestPart && contains(other, word);
    // A part, as in "grey", ranks after one slip and before two.
    const size_t rank = is_part ? std::min<size_t>(2 * slips, 3) : 2 * slips;
    if (is_part || slips <= allowed) by_nearness[rank].push_back('"' + name + '"');
  }
  if (by_nearness.empty() || by_nearness.begin()->second.size() > kMostOffered) return "";
  return " Did you mean " + joined(by_nearness.begin()->second, " or ") + "?";
}

}  // namespace lab
