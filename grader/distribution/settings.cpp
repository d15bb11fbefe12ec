#include "grader/distribution/settings.h"

#include <fmt/format.h>

#include <sstream>

#include "grader/base/text.h"
#include "grader/course/toml_file.h"

namespace lab {
namespace {

/// Not through toml++, which would write 0.1 as 0.10000000000000001.
std::string entry_of(const Assignment& assignment) {
  std::string text = fmt::format("\n[[exercise]]\nname = \"{}\"\ncorrectness = {}\nefficiency = {}\n",
                                 assignment.exercise->name(), assignment.correctness, assignment.efficiency);
  std::vector<std::string> groups;
  groups.reserve(assignment.partial_credit.size());
  for (const auto& [group, marks] : assignment.partial_credit) groups.push_back(fmt::format("{} = {}", group, marks));
  return groups.empty() ? text : text + fmt::format("partial_credit = {{ {} }}\n", joined(groups, ", "));
}

}  // namespace

std::string students_settings(const Course& course) {
  toml::table settings = parse_settings(course.folder / "course.toml");
  settings.erase("exercise");
  settings.erase("speed");  // Those marks are measured against the solutions.
  std::ostringstream text;
  text << "# Your instructor's settings. docs/grading.md explains them.\n" << settings << "\n";
  for (const Assignment& assignment : course.assignments) text << entry_of(assignment);
  return text.str();
}

}  // namespace lab
