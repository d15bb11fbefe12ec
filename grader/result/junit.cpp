#include "grader/result/junit.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "grader/base/text.h"
#include "grader/result/feedback.h"
#include "grader/result/style.h"

namespace lab {
namespace {

/// XML has no way to write most control characters, nor U+FFFE and U+FFFF.
std::string xml_text(std::string_view text) {
  constexpr auto kEscapes = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"\xEF\xBF\xBE", ""}, {"\xEF\xBF\xBF", ""}});
  const std::string valid = printable(text);
  std::string xml;
  for (std::string_view rest = valid; !rest.empty();) {
    const auto* escape = std::ranges::find_if(kEscapes, [&](const auto& pair) { return rest.starts_with(pair.first); });
    xml += escape == kEscapes.end() ? rest.substr(0, 1) : escape->second;
    rest.remove_prefix(escape == kEscapes.end() ? 1 : escape->first.size());
  }
  return xml;
}

std::string property(std::string_view name, std::string_view value) {
  return fmt::format(R"(<property name="{}" value="{}"/>)", name, xml_text(value));
}

std::string test_case(const ExerciseResult& result) {
  std::string marks = property("max_score", marks_text(result.max_score));
  if (is_marked(result.verdict)) marks.insert(0, property("score", marks_text(result.score)));
  const std::string text = xml_text(feedback_of(result).text);
  std::string body = fmt::format("<system-out>{}</system-out>", text);
  if (result.verdict != Verdict::kPass) {
    const std::string_view verdict = name_of(result.verdict);
    body = fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)", is_marked(result.verdict) ? "failure" : "error",
                       verdict, xml_text(result.findings.empty() ? verdict : result.findings.front().message), text);
  }
  return fmt::format(
      "    <testcase classname=\"lab\" name=\"{}\" file=\"{}\">\n      <properties>{}</properties>\n      {}\n"
      "    </testcase>\n",
      xml_text(result.name), xml_text(result.source), marks, body);
}

}  // namespace

std::string junit_xml(const Result& result) {
  size_t failures = 0;
  size_t errors = 0;
  std::string cases;
  for (const ExerciseResult& exercise : result.exercises) {
    if (exercise.verdict != Verdict::kPass) ++(is_marked(exercise.verdict) ? failures : errors);
    cases += test_case(exercise);
  }
  const std::string counts =
      fmt::format(R"(tests="{}" failures="{}" errors="{}")", result.exercises.size(), failures, errors);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite name=\"CUDA Image Lab\" {0}>\n"
      "    <properties>{1}{2}</properties>\n{3}  </testsuite>\n</testsuites>\n",
      counts, property("seed", std::to_string(result.seed)),
      property("backend", result.gpu.empty() ? "emulator" : "gpu"), cases);
}

}  // namespace lab
