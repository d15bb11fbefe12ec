#include "grader/classroom/overrides.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/base/errors.h"
#include "grader/gradebook/csv.h"
#include "grader/result/style.h"

namespace lab {
namespace {

enum Column : uint8_t { kStudent, kExercise, kMark, kReason };
const std::vector<std::string> kColumns = {"student", "exercise", "mark", "reason"};

/// Any exercise that the lab knows, under any of the names that a command takes.
std::string exercise_named(const std::string& name) {
  Course every;
  for (const auto& entry : all_exercises()) every.assignments.push_back({&entry.second});
  std::string lower = name;
  std::transform(lower.begin(), lower.end(), lower.begin(), [](unsigned char c) { return std::tolower(c); });
  return every.find(lower).exercise->name();
}

void add_override(const Run& run, const TableRow& row, double mark, Overrides& overrides) {
  const std::string exercise = exercise_named(row.cells[kExercise]);
  const std::vector<std::string> graded = run.exercise_names();
  if (std::find(graded.begin(), graded.end(), exercise) == graded.end()) return;

  const Student& student = run.student(row.cells[kStudent]);
  const double most = run.exercise(exercise).max_score;
  if (mark < 0 || mark > most) {
    throw UsageError(
        fmt::format("A mark for {} is from 0 to {}, not {}.", exercise, marks_text(most), row.cells[kMark]));
  }
  if (row.cells[kReason].empty()) throw UsageError("Give a reason: the student's page shows it.");
  if (!overrides.insert({{student.key, exercise}, {mark, row.cells[kReason]}}).second) {
    throw UsageError(fmt::format("An earlier line gives {} a mark for {} too.", student.label, exercise));
  }
}

}  // namespace

Overrides read_overrides(const RunFolder& folder, const Run& run) {
  Overrides overrides;
  if (!fs::exists(folder.overrides())) return overrides;
  for (const TableRow& row : read_table(folder.overrides(), kColumns)) {
    const double mark = number_in(row, kMark);
    try {
      add_override(run, row, mark, overrides);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}: {}", row.place, error.what()));
    }
  }
  return overrides;
}

void start_overrides(const RunFolder& folder) {
  if (!fs::exists(fs::symlink_status(folder.overrides()))) write_file(folder.overrides(), csv_text({kColumns}));
}

}  // namespace lab
