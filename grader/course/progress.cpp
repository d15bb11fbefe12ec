#include "grader/course/progress.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "grader/support/errors.h"
#include "grader/support/files.h"

namespace lab {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Attempt, verdict, score, source_hash)

struct Estimates {
  std::string source_hash;
  double us = 0;
  double previous_us = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Estimates, source_hash, us, previous_us)

namespace {

constexpr int kProgressFormat = 1;
constexpr const char* kAttempts = ".lab/progress.json";
constexpr const char* kEstimates = ".lab/estimates.json";
constexpr const char* kHints = ".lab/hints.json";  // Apart, so that `hint` and `watch` never write the same file.

template <typename Entry>
struct Record {
  int format = kProgressFormat;
  std::map<std::string, Entry> exercises;
};

template <typename Entry>
Record<Entry> read(const fs::path& file) {
  Record<Entry> record;
  try {
    const auto stored = nlohmann::json::parse(std::ifstream(file));
    stored.at("format").get_to(record.format);
    if (record.format == kProgressFormat) stored.at("exercises").get_to(record.exercises);
    return record;
  } catch (const nlohmann::json::exception&) {
    return {};
  }
}

template <typename Entry>
void update(const fs::path& file, const std::string& exercise, const Entry& entry) {
  Record<Entry> record = read<Entry>(file);
  if (record.format > kProgressFormat) throw LabError(shown(file) + " is from a newer version of the lab.");
  record.exercises[exercise] = entry;
  write_file(file, nlohmann::json{{"format", kProgressFormat}, {"exercises", record.exercises}}.dump(2) + "\n");
}

}  // namespace

std::map<std::string, Attempt> load_progress(const fs::path& course_folder) {
  return read<Attempt>(course_folder / kAttempts).exercises;
}

void record_attempt(const fs::path& course_folder, const std::string& exercise, const Attempt& attempt) {
  update(course_folder / kAttempts, exercise, attempt);
}

double previous_estimate(const fs::path& course_folder, const std::string& setting, const std::string& source_hash,
                         double us) {
  const Estimates last = read<Estimates>(course_folder / kEstimates).exercises[setting];
  const Estimates now{source_hash, us, last.source_hash == source_hash ? last.previous_us : last.us};
  update(course_folder / kEstimates, setting, now);
  return now.previous_us;
}

size_t hints_seen(const fs::path& course_folder, const std::string& exercise) {
  return std::max(read<int>(course_folder / kHints).exercises[exercise], 0);
}

void record_hints_seen(const fs::path& course_folder, const std::string& exercise, size_t count) {
  update(course_folder / kHints, exercise, static_cast<int>(count));
}

}  // namespace lab
