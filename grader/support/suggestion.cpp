#include "grader/support/suggestion.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "grader/support/text.h"

namespace lab {
namespace {

/// Capitals, dashes and underscores are no difference worth counting, and nor is the number in "01_name".
std::string folded(std::string_view name) {
  std::string plain;
  for (const unsigned char c : name) {
    const bool is_dropped = c == '_' || c == '-' || c == ' ' || (plain.empty() && std::isdigit(c) != 0);
    if (!is_dropped) plain += static_cast<char>(std::tolower(c));
  }
  return plain;
}

/// How many letters must be added, dropped, changed, or swapped with a neighbour.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<size_t>> typos(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      size_t& fewest = typos[i][j] = std::max(i, j);
      if (i == 0 || j == 0) continue;
      fewest =
          std::min({typos[i - 1][j] + 1, typos[i][j - 1] + 1, typos[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        fewest = std::min(fewest, typos[i - 2][j - 2] + 1);
      }
    }
  }
  return typos.back().back();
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
    const size_t typos = edit_distance(word, other);
    const bool is_part = word.size() >= kShortestPart && contains(other, word);
    // A part, as in "grey", ranks after one typo and before two.
    const size_t rank = is_part ? std::min<size_t>(2 * typos, 3) : 2 * typos;
    if (is_part || typos <= allowed) by_nearness[rank].push_back('"' + name + '"');
  }
  if (by_nearness.empty() || by_nearness.begin()->second.size() > kMostOffered) return "";
  return " Did you mean " + joined(by_nearness.begin()->second, " or ") + "?";
}

}  // namespace lab
