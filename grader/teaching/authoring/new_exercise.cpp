#include "grader/teaching/authoring/new_exercise.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/support/errors.h"
#include "grader/support/installation.h"
#include "grader/support/text.h"

namespace lab {
namespace {

std::string filled(std::string text, const Exercise& exercise) {
  for (const auto& [mark, value] :
       {std::pair<std::string, std::string>("NN_NAME", exercise.folder), {"NAME", exercise.name()}}) {
    for (size_t at = 0; (at = text.find(mark, at)) != std::string::npos; at += value.size())
      text.replace(at, mark.size(), value);
  }
  return text;
}

fs::path template_folder() { return installation().headers / "grader/teaching/authoring/template"; }

}  // namespace

bool has_template_hints(const Exercise& exercise) {
  const auto is_unchanged = [&](const std::string& name) {
    const fs::path file = exercise.rubric->path(name);
    return fs::exists(file) &&
           read_file(file, kMegabyte) ==
               filled(read_file(template_folder() / "rubrics/NN_NAME" / (name + ".in"), kMegabyte), exercise);
  };
  return is_unchanged("hints.md") && !is_unchanged("reference.cpp");
}

void write_new_exercise(const Course& course, const std::string& name) {
  constexpr size_t kLongestName = 40;
  const bool is_plain = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
  if (name.empty() || !is_plain || name.front() < 'a' || name.size() > kLongestName) {
    throw UsageError(
        fmt::format("A name starts with a letter, and has at most {} of a to z, 0 to 9 and _. \"{}\" does not.",
                    kLongestName, name));
  }
  unsigned long last = 0;
  for (const auto& [known, place] : find_rubrics(course.folder)) {
    if (known == name)
      throw UsageError(
          fmt::format("There is an exercise named {} already: {}", name, shown(place.course / place.folder)));
    last = std::max(last, std::strtoul(place.folder.filename().c_str(), nullptr, 10));
  }
  if (fs::exists(course.folder / "problem_sets" / (name + ".h")))
    throw UsageError("problem_sets/ has a header of that name.");
  const Exercise exercise{fmt::format("{:02}_{}", last + 1, name)};

  const fs::path pattern = template_folder();
  std::map<fs::path, std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(pattern)) {
    if (entry.path().extension() != ".in") continue;
    if (entry.path().stem() == "CMakeLists.txt" && !fs::exists(course.folder / "cmake")) continue;
    const fs::path file =
        course.folder / filled(entry.path().lexically_relative(pattern).replace_extension(), exercise);
    if (fs::exists(fs::symlink_status(file)))
      throw UsageError(shown(file) + " exists already, so nothing was written.");
    files[file] = filled(read_file(entry, kMegabyte), exercise);
  }
  for (const auto& [file, text] : files) write_file(file, text);
  const fs::path settings = course.folder / "course.toml";
  write_file(settings, decode_text(read_file(settings, kMegabyte)) +
                           fmt::format("\n[[exercise]]\nname = \"{}\"\ncorrectness = 6\nefficiency = 4\n", name));
}

}  // namespace lab
