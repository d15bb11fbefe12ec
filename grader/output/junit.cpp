#include "grader/output/junit.h"

#include <pugixml.hpp>
#include <sstream>

#include "grader/output/feedback.h"
#include "grader/output/style.h"
#include "grader/support/text.h"

namespace lab {
namespace {

/// XML has no way to write most control characters, nor U+FFFE and U+FFFF.
std::string xml_text(std::string_view text) {
  std::string valid = printable(text);
  for (const char* refused : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (size_t at = 0; (at = valid.find(refused, at)) != std::string::npos;) valid.erase(at, 3);
  }
  return valid;
}

using Attributes = std::vector<std::pair<const char*, std::string>>;

pugi::xml_node add(pugi::xml_node parent, const char* name, const Attributes& attributes = {}) {
  pugi::xml_node node = parent.append_child(name);
  for (const auto& [key, value] : attributes) node.append_attribute(key) = xml_text(value).c_str();
  return node;
}

void add_properties(pugi::xml_node parent, const Attributes& properties) {
  const pugi::xml_node list = add(parent, "properties");
  for (const auto& [name, value] : properties) add(list, "property", {{"name", name}, {"value", value}});
}

void add_case(pugi::xml_node suite, const ExerciseResult& result) {
  const pugi::xml_node node =
      add(suite, "testcase", {{"classname", "lab"}, {"name", result.name}, {"file", result.source}});
  Attributes marks = {{"max_score", marks_text(result.max_score)}};
  if (is_marked(result.verdict)) marks.insert(marks.begin(), {"score", marks_text(result.score)});
  add_properties(node, marks);
  const std::string verdict(name_of(result.verdict));
  const pugi::xml_node body =
      result.verdict == Verdict::kPass
          ? add(node, "system-out")
          : add(node, is_marked(result.verdict) ? "failure" : "error",
                {{"type", verdict}, {"message", result.findings.empty() ? verdict : result.findings.front().message}});
  body.text() = xml_text(feedback_of(result).text).c_str();
}

}  // namespace

std::string junit_xml(const Result& result) {
  size_t failures = 0;
  size_t errors = 0;
  for (const ExerciseResult& exercise : result.exercises) {
    if (exercise.verdict != Verdict::kPass) ++(is_marked(exercise.verdict) ? failures : errors);
  }
  Attributes counts = {{"tests", std::to_string(result.exercises.size())},
                       {"failures", std::to_string(failures)},
                       {"errors", std::to_string(errors)}};
  pugi::xml_document document;
  const pugi::xml_node suites = add(document, "testsuites", counts);
  counts.insert(counts.begin(), {"name", "CUDA Image Lab"});
  const pugi::xml_node suite = add(suites, "testsuite", counts);
  add_properties(suite, {{"seed", std::to_string(result.seed)}, {"backend", result.gpu.empty() ? "emulator" : "gpu"}});
  for (const ExerciseResult& exercise : result.exercises) add_case(suite, exercise);
  std::ostringstream xml;
  xml << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  document.print(xml, "  ");
  return xml.str();
}

}  // namespace lab
