#include "rubrics/shared/convolution/mask_file.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "grader/support/errors.h"
#include "grader/support/text.h"

namespace lab::filters {
namespace {

constexpr size_t kNone = std::string_view::npos;

/// 225 of these, times pixels of at most 1, are far from overflowing a float.
constexpr double kLargestWeight = 1e30;

/// What word processors, web pages and spreadsheets put in place of plain characters, or round them.
constexpr auto kLookAlikes = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"\u2212", "-"}, {"\u2013", "-"}, {"\u00A0", " "}, {"\u202F", " "}, {"\"", ""}});

/// A spreadsheet's failed cell must not pass for a comment, and take the rest of its row with it.
bool is_failed_cell(std::string_view text) {
  constexpr std::array kErrors = {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
  return std::any_of(kErrors.begin(), kErrors.end(), [&](const char* error) { return text.starts_with(error); });
}

/// Without its comment. A line of Markdown that opens or closes a block of code counts as one.
std::string plain(std::string_view line) {
  size_t hash = line.find('#');
  if (hash != kNone && is_failed_cell(line.substr(hash))) hash = kNone;
  std::string text(line.substr(0, std::min({hash, line.find("//"), line.find("```")})));
  for (const auto& [from, to] : kLookAlikes) {
    for (size_t at = text.find(from); at != kNone; at = text.find(from, at)) text.replace(at, from.size(), to);
  }
  return text;
}

/// The pieces between any of `separators`, empty ones included.
std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces(1);
  for (const char c : text) {
    if (separators.find(c) == kNone) {
      pieces.back() += c;
    } else {
      pieces.emplace_back();
    }
  }
  return pieces;
}

std::vector<std::string> words_of(std::string_view text, std::string_view separators) {
  std::vector<std::string> words = split(text, separators);
  std::erase(words, "");
  return words;
}

/// In "0,25; 0,5; 0,25" something else parts the weights, and each comma stands alone inside one.
bool has_decimal_commas(std::string_view text) {
  const std::vector<std::string> words = words_of(text, " \t;");
  return words.size() > 1 && !contains(text, ".") && std::all_of(words.begin(), words.end(), [](const auto& word) {
           return word.find(',') == word.rfind(',') && word.front() != ',' && word.back() != ',';
         });
}

/// The rows on one line. Brackets enclose a row, and semicolons end one unless they part single weights.
std::vector<std::string> rows_on(std::string_view line) {
  std::vector<std::string> rows;
  for (std::string text : split(plain(line), "[]{}")) {
    if (has_decimal_commas(text)) std::replace(text.begin(), text.end(), ',', '.');
    std::vector<std::string> parts = split(text, ";");
    const auto is_row = [](const std::string& part) { return words_of(part, " \t,").size() > 1; };
    if (std::none_of(parts.begin(), parts.end(), is_row)) parts = {joined(parts, ",")};
    for (const std::string& part : parts) {
      if (!words_of(part, " \t,").empty()) rows.push_back(part);
    }
  }
  return rows;
}

std::optional<double> parse_decimal(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (text.ends_with('f') || text.ends_with('F')) text.remove_suffix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

/// A finite number, such as -2, +.5, 1e-3, 0.25f or 1/9. Nothing for any other text.
std::optional<double> parse_number(std::string_view text) {
  const size_t slash = text.find('/');
  const std::optional<double> above = parse_decimal(text.substr(0, slash));
  const std::optional<double> below = slash == kNone ? 1 : parse_decimal(text.substr(slash + 1));
  if (!above || !below || !std::isfinite(*above / *below)) return std::nullopt;
  return *above / *below;
}

[[noreturn]] void refuse(const std::string& place, const std::string& reason) {
  throw UsageError(printable(place + ": " + reason));
}

std::vector<double> weights_of(std::string_view row, const std::string& place) {
  constexpr size_t kLongestQuoted = 40;
  std::vector<double> weights;
  for (const std::string& cell : split(row.substr(0, row.find_last_not_of(" \t,") + 1), ",")) {
    if (trimmed(cell).empty()) refuse(place, fmt::format("weight {} is empty. Write 0 there.", weights.size() + 1));
    for (const std::string& word : words_of(cell, " \t")) {
      const std::optional<double> weight = parse_number(word);
      if (!weight) {
        refuse(place, fmt::format("\"{}\" is not a weight. Write numbers such as -2, 0.25 or 1/9, and begin any other "
                                  "text with #.",
                                  printable(word.substr(0, kLongestQuoted))));
      }
      if (std::abs(*weight) > kLargestWeight)
        refuse(place, fmt::format("{:g} is too large: a weight may be {:g} at most.", *weight, kLargestWeight));
      weights.push_back(*weight);
    }
  }
  return weights;
}

void check_side(size_t side, const char* noun, const std::string& place) {
  if (side % 2 == 1 && side <= kMaxMaskSide) return;
  refuse(place, fmt::format("there are {}. A mask needs a centre, so its sides are odd: 1, 3, 5 and so on up to {}.",
                            counted(side, noun), kMaxMaskSide));
}

}  // namespace

Plane parse_mask(std::string_view bytes, const std::string& file) {
  const std::string text = decode_text(bytes);
  Plane mask;
  std::string place;
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    for (const std::string& row : rows_on(line)) {
      place = fmt::format("{}, line {}", file, number);
      const std::vector<double> weights = weights_of(row, place);
      if (mask.rows > 0 && std::ssize(weights) != mask.cols) {
        refuse(place,
               fmt::format("this row has {}, but the first has {}.", counted(weights.size(), "weight"), mask.cols));
      }
      check_side(weights.size(), "weight", place);
      mask.cols = weights.size();
      ++mask.rows;
      mask.values.insert(mask.values.end(), weights.begin(), weights.end());
    }
  }
  if (mask.rows == 0) refuse(file, "there are no weights. Write one row of the mask on each line.");
  check_side(mask.rows, "row", place);
  return mask;
}

}  // namespace lab::filters
