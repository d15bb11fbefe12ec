#include "grader/course/progress.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "grader/base/errors.h"
#include "grader/base/files.h"

namespace lab {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Attempt, verdict, score, source_hash)

namespace {

constexpr int kFormat = 1;

struct Progress {
  int format = kFormat;
  std::map<std::string, Attempt> exercises;
};

fs::path file_of(const fs::path& course_folder) { return course_folder / ".lab" / "progress.json"; }

Progress read(const fs::path& file) {
  Progress progress;
  try {
    const auto stored = nlohmann::json::parse(std::ifstream(file));
    stored.at("format").get_to(progress.format);
    if (progress.format == kFormat) stored.at("exercises").get_to(progress.exercises);
    return progress;
  } catch (const nlohmann::json::exception&) {
    return {};
  }
}

}  // namespace

std::map<std::string, Attempt> load_progress(const fs::path& course_folder) {
  return read(file_of(course_folder)).exercises;
}

void record_attempt(const fs::path& course_folder, const std::string& exercise, const Attempt& attempt) {
  const fs::path file = file_of(course_folder);
  Progress progress = read(file);
  if (progress.format > kFormat) throw LabError(shown(file) + " is from a newer version of the lab.");
  progress.exercises[exercise] = attempt;
  write_file(file, nlohmann::json{{"format", kFormat}, {"exercises", progress.exercises}}.dump(2) + "\n");
}

}  // namespace lab
