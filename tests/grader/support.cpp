#include "tests/grader/support.h"

#include <fmt/format.h>

#include <map>

#include "grader/support/installation.h"

namespace lab {

TestCourse::TestCourse() {
  const fs::path& real = installation().course;
  std::map<std::string, std::string> entries;
  for (const auto& [name, place] : find_rubrics(real)) {
    const Exercise& exercise = exercise_in(real, name);
    const fs::path problem_set = fs::path("problem_sets") / exercise.folder;
    write(problem_set / "student_func.cu", contents_of(starter_file(exercise)));
    write(problem_set / (name + ".h"), contents_of(real / problem_set / (name + ".h")));
    entries[exercise.folder] = fmt::format("[[exercise]]\nname = '{}'\ncorrectness = 6\nefficiency = 4\n", name);
  }
  write("problem_sets/utils.h", contents_of(real / "problem_sets/utils.h"));
  fs::create_directory_symlink(real / "solutions", folder() / "solutions");
  fs::create_directory(folder() / "reference_images");
  fs::create_directory_symlink(real / "reference_images/input", folder() / "reference_images/input");

  std::string settings = "format = 1\n";
  for (const auto& entry : entries) settings += entry.second;
  write("course.toml", settings);
  course_ = load_course(folder());
}

std::string TestCourse::solution(const std::string& exercise) const {
  return contents_of(course_.solution_file(*course_.find(exercise).exercise));
}

fs::path TestCourse::write(const std::string& name, std::string_view contents) const {
  write_file(folder() / name, contents);
  return folder() / name;
}

const Exercise& exercise_named(const std::string& name) {
  const Exercise& exercise = exercise_in(installation().course, name);
  exercise.rubric->load_code();
  return exercise;
}

std::vector<std::string> exercise_names() {
  std::vector<std::string> names;
  for (const auto& [name, place] : find_rubrics(installation().course)) names.push_back(name);
  return names;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  const size_t at = text.find(from);
  if (at == std::string::npos) throw std::runtime_error("There is no \"" + from + "\" to replace.");
  return text.replace(at, from.size(), to);
}

std::string contents_of(const fs::path& file) { return read_file(file, 16 * kMegabyte); }

std::string usage_error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const UsageError& error) {
    return error.what();
  }
  return "(no error)";
}

testing::AssertionResult says(std::string_view text, std::string_view part) {
  if (contains(text, part)) return testing::AssertionSuccess() << "\"" << part << "\" is in:\n" << text;
  return testing::AssertionFailure() << "\"" << part << "\" is not in:\n" << text;
}

}  // namespace lab
