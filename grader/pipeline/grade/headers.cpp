#include "grader/pipeline/grade/headers.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/course/given_files.h"
#include "grader/support/text.h"

namespace lab {
namespace {

struct Inclusion {
  std::string name;
  Location location;
};

/// Those outside comments.
std::vector<Inclusion> inclusions_in(const Source& source) {
  constexpr std::string_view kDirective = "#include";
  const std::string code = bare_code(source.text);
  std::vector<Inclusion> inclusions;
  int number = 0;
  for (const std::string_view line : split_lines(source.text)) {
    ++number;
    const std::string bare = bare_code(line);
    const size_t start = kDirective.size() + 1;
    const size_t end = bare.find_first_of("\">", start);
    if (!bare.starts_with(kDirective) || end == std::string::npos || !contains(code, bare.substr(0, end + 1))) continue;
    inclusions.push_back({bare.substr(start, end - start), {shown(source.file), number, std::string(line)}});
  }
  return inclusions;
}

/// In the compiler's order of folders. Empty for a header of the toolkit's, or one that is nowhere.
fs::path included_file(const Answer& answer, const std::string& name) {
  if (fs::path(name).is_absolute()) return {};
  const fs::path problem_set = answer.course.student_file(answer.exercise()).parent_path();
  for (const fs::path& folder : {problem_set, problem_set.parent_path(), answer.source.file.parent_path()}) {
    std::error_code none;
    if (fs::is_regular_file(folder / name, none)) return fs::weakly_canonical(folder / name, none);
  }
  return {};
}

std::vector<fs::path> course_headers(const Answer& answer) {
  std::vector<fs::path> headers;
  for (const Inclusion& each : inclusions_in(load_source(starter_file(answer.exercise())))) {
    headers.push_back(included_file(answer, each.name));
  }
  for (const auto& [name, place] : find_rubrics(answer.course.folder)) {
    headers.push_back(included_file(answer, place.folder.filename() / (name + ".h")));
  }
  return headers;
}

}  // namespace

void add_header_findings(const Answer& answer, std::vector<Finding>& findings) {
  constexpr std::string_view kNotFound = ": No such file or directory";
  for (Finding& finding : findings) {
    if (finding.kind != "compile-error" || finding.location.line == 0 || !finding.message.ends_with(kNotFound))
      continue;
    finding.kind = kMissingHeader;
    finding.message = fmt::format("{} is not among the headers of the course, of CUDA or of C++.",
                                  finding.message.substr(0, finding.message.size() - kNotFound.size()));
    finding.advice = "Check its name. If it is your own, move its code into this file: an answer is marked alone.";
  }

  const std::vector<fs::path> given = course_headers(answer);
  for (const Inclusion& each : inclusions_in(answer.source)) {
    const fs::path file = included_file(answer, each.name);
    if (file.empty()) continue;
    if (std::find(given.begin(), given.end(), file) == given.end()) {
      if (fs::is_regular_file(compatibility_folder(answer.exercise()) / each.name)) continue;
      findings.push_back(
          {"own-header",
           fmt::format("{} is a file of your own. An answer is marked alone, so it will not compile once handed in.",
                       each.name),
           "Move that code into this file, and remove the line.", Severity::kWarning, each.location});
    } else if (was_edited(answer.course.folder, file)) {
      findings.push_back(
          {"edited-header",
           fmt::format("{} has been edited. Once handed in, your answer is marked with the course's own copy.",
                       each.name),
           "Move what you added into this file.", Severity::kWarning, each.location});
    }
  }
}

}  // namespace lab
