#include "grader/exercise/options.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "grader/support/errors.h"
#include "grader/support/text.h"

namespace lab {
namespace {

std::optional<double> number_in(std::string_view text, NumberRange range) {
  text = trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool fits = number >= range.low && number <= range.high && (!range.whole || number == std::floor(number));
  if (error != std::errc() || end != text.data() + text.size() || !fits) return std::nullopt;
  return number;
}

std::string wanted(NumberRange range, const std::vector<double>& usual, char separator) {
  const char* noun = range.whole ? "whole number" : "number";
  const std::string ends = fmt::format("from {:g} to {:g}", range.low, range.high);
  if (usual.size() == 1) return fmt::format("a {} {}", noun, ends);
  std::vector<std::string> example(usual.size());
  for (size_t i = 0; i < usual.size(); ++i) example[i] = fmt::format("{:g}", usual[i]);
  return fmt::format("{} {}, as in {}", counted(usual.size(), noun), ends, joined(example, {&separator, 1}));
}

}  // namespace

double number_option(const PictureInput& input, const std::string& name, NumberRange range, double usual) {
  return numbers_option(input, name, range, {usual}, ',').front();
}

std::vector<double> numbers_option(const PictureInput& input, const std::string& name, NumberRange range,
                                   const std::vector<double>& usual, char separator) {
  const auto given = input.options.find(name);
  if (given == input.options.end()) return usual;
  std::vector<double> numbers;
  std::string_view rest = given->second;
  while (numbers.size() < usual.size()) {
    const size_t end = numbers.size() + 1 < usual.size() ? rest.find(separator) : rest.size();
    const std::optional<double> number = number_in(rest.substr(0, end), range);
    if (!number) {
      throw UsageError(
          fmt::format("{} takes {}, not \"{}\".", name, wanted(range, usual, separator), printable(given->second)));
    }
    numbers.push_back(*number);
    rest = end < rest.size() ? rest.substr(end + 1) : "";
  }
  return numbers;
}

}  // namespace lab
