#include "grader/course/course.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "grader/course/given_files.h"
#include "grader/support/environment.h"
#include "grader/support/errors.h"
#include "grader/support/files.h"
#include "grader/support/installation.h"
#include "grader/support/suggestion.h"
#include "grader/support/text.h"

namespace lab {
namespace {

/// The nearest course folder that holds the working directory. A course's headers are compiled and run, so one that
/// another user left further up, as in /tmp, does not count.
std::optional<fs::path> enclosing_course() {
  std::error_code error;
  const fs::path here = fs::current_path(error);
  for (fs::path folder = here; folder.has_relative_path(); folder = folder.parent_path()) {
    struct stat file {};
    if (stat((folder / "course.toml").c_str(), &file) != 0) continue;
    if (folder == here || file.st_uid == geteuid() || file.st_uid == 0) return folder;
  }
  return std::nullopt;
}

/// Such a folder has no source, and need not be in git.
bool is_from_init(const fs::path& folder) {
  std::error_code unreadable;
  return fs::exists(folder / kRecordFile, unreadable) && !fs::exists(folder / "CMakeLists.txt", unreadable) &&
         load_record(folder).value_or(Record()).command == "init";
}

/// For a student whose folder is older than the week's exercise.
std::string updating(const fs::path& folder) {
  if (!fs::exists(folder / kRecordFile)) return "";
  return fmt::format(" New ones come with: {}", is_from_init(folder) ? restoring(folder, {}) : "git pull");
}

}  // namespace

const Assignment& Course::find(const std::string& name) const {
  const std::string last = (fs::path(name) / "").parent_path().filename().string();
  for (const Assignment& assignment : assignments) {
    const Exercise& exercise = *assignment.exercise;
    const std::string number = exercise.number();
    if (name == exercise.name() || last == exercise.folder || name == number || "0" + name == number) return assignment;
    std::error_code missing;
    if (fs::equivalent(name, student_file(exercise), missing)) return assignment;
  }
  if (name.ends_with(".cu")) {
    throw UsageError(fmt::format("{0} is a file, not an exercise. Name the exercise, and add: --source {0}", name));
  }
  const std::vector<std::string> names = exercise_names();
  throw UsageError(fmt::format("This course has no exercise named \"{}\".{} It has: {}.{}", name,
                               suggestion(last, names), joined(names, ", "), updating(folder)));
}

bool Course::has_exercise(const std::string& name) const { return std::ranges::count(exercise_names(), name) > 0; }

std::vector<std::string> Course::exercise_names() const {
  std::vector<std::string> names;
  names.reserve(assignments.size());
  for (const Assignment& assignment : assignments) names.push_back(assignment.exercise->name());
  return names;
}

fs::path Course::lesson(const Exercise& exercise) const { return folder / "lessons" / exercise.folder / "README.md"; }

fs::path Course::student_file(const Exercise& exercise) const {
  return folder / "problem_sets" / exercise.folder / "student_func.cu";
}

fs::path Course::solution_file(const Exercise& exercise) const {
  return folder / "solutions" / exercise.folder / "student_func.cu";
}

fs::path Course::tuned_file(const Exercise& exercise) const {
  return solution_file(exercise).replace_filename("tuned.cu");
}

fs::path Course::expected_picture(const Exercise& exercise) const {
  return folder / "reference_images" / exercise.folder / "expected.png";
}

fs::path Course::estimates_file(const Exercise& exercise) const {
  return expected_picture(exercise).replace_filename("estimates.toml");
}

fs::path Course::pictures() const { return folder / "reference_images" / "input"; }
fs::path Course::main_picture(const Exercise& exercise) const {
  return exercise.picture.empty() ? fs::path() : pictures() / exercise.picture;
}

fs::path starter_file(const Exercise& exercise) { return exercise.rubric->path("starter.cu"); }
fs::path hints_file(const Exercise& exercise) { return exercise.rubric->path("hints.md"); }

std::vector<fs::path> earlier_starters(const Course& course, const Exercise& exercise) {
  std::vector<fs::path> files;
  for (const char* parent : {"rubrics", "grader/exercises"}) {
    std::error_code none;
    for (const fs::path& file : fs::directory_iterator(course.folder / parent / exercise.folder, none)) {
      const bool is_starter = file.filename().string().starts_with("starter.") && file.extension() == ".cu";
      if (is_starter && file != starter_file(exercise)) files.push_back(file);
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::string restoring(const fs::path& folder, const fs::path& file) {
  return is_from_init(folder) ? "lab init " + shell_word(folder.string()) : "git restore " + shell_word(shown(file));
}

fs::path course_folder() {
  const std::string named = environment_value("LAB_COURSE");
  if (!named.empty()) return fs::weakly_canonical(fs::absolute(named));
  const Installation& lab = installation();
  return fs::weakly_canonical(lab.is_installed ? enclosing_course().value_or(lab.course) : lab.course);
}

bool is_installed_copy(const fs::path& folder) {
  return installation().is_installed && folder == installation().course;
}

}  // namespace lab
