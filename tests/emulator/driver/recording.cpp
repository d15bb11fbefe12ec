#include "tests/emulator/driver/recording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iterator>
#include <sstream>

namespace proof {
namespace {

std::vector<std::string> words_of(const std::string& line) {
  std::istringstream stream(line);
  return {std::istream_iterator<std::string>(stream), {}};
}

bool word_matches(const std::string& recorded, const std::string& printed) {
  char* end = nullptr;
  const double expected = std::strtod(recorded.c_str(), &end);
  if (end == recorded.c_str() || *end != '~') return recorded == printed;
  const double tolerance = std::strtod(end + 1, nullptr);
  const double actual = std::strtod(printed.c_str(), &end);
  return end != printed.c_str() && std::abs(actual - expected) <= tolerance;
}

}  // namespace

std::vector<std::string> recorded_output(const Case& test) {
  const auto lines = read_lines(std::filesystem::path(PROOF_SOURCES) / "recordings" / (test.program() + ".txt"));
  const auto heading = std::ranges::find(lines, "== " + test.name);
  if (heading == lines.end()) return {};
  return {heading + 1,
          std::find_if(heading + 1, lines.end(), [](const auto& line) { return line.starts_with("== "); })};
}

bool line_matches(const std::string& recorded, const std::string& printed) {
  // Spacing counts in lines without a tolerance, since printf's is under test.
  if (recorded.find('~') == std::string::npos) return recorded == printed;
  return std::ranges::equal(words_of(recorded), words_of(printed), word_matches);
}

std::string differences(const std::vector<std::string>& recorded, const std::vector<std::string>& printed) {
  std::string text;
  for (size_t i = 0; i < std::min(recorded.size(), printed.size()); ++i) {
    if (!line_matches(recorded[i], printed[i]))
      text += fmt::format("GPU:      {}\nemulator: {}\n", recorded[i], printed[i]);
  }
  if (recorded.size() != printed.size()) {
    text += fmt::format("The GPU printed {} lines, and the emulator {}.\n", recorded.size(), printed.size());
  }
  return text;
}

}  // namespace proof
