#include "grader/teaching/class/overrides.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/output/style.h"
#include "grader/support/encoding.h"
#include "grader/support/errors.h"
#include "grader/support/suggestion.h"
#include "grader/support/text.h"
#include "grader/teaching/gradebook/csv.h"

namespace lab {
namespace {

enum Column : uint8_t { kStudent, kExercise, kMark, kReason };
const std::vector<std::string> kColumns = {"student", "exercise", "mark", "reason"};

/// A sum under the marks, as a spreadsheet's user adds one.
bool is_total_row(const TableRow& row) {
  if (!row.cells[kReason].empty() || (!row.cells[kStudent].empty() && !row.cells[kExercise].empty())) return false;
  const std::string label = normalised(row.cells[kStudent] + row.cells[kExercise]);
  const std::string word = label.substr(0, label.find_first_of(" :"));
  const auto words = {"", "total", "totals", "subtotal", "grand", "sum", "mean", "average"};
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// Any exercise that the lab knows, under any of the names that a command takes.
std::string exercise_named(const Course& course, const Run& run, const std::string& name) {
  Course every;
  for (const auto& entry : find_rubrics(course.folder))
    every.assignments.push_back({&exercise_in(course.folder, entry.first)});
  try {
    return every.find(normalised(name)).exercise->name();
  } catch (const UsageError&) {
    const std::vector<std::string> graded = run.exercise_names();
    const std::string problem =
        name.empty() ? "The exercise is missing."
                     : fmt::format("There is no exercise named \"{}\".{}", name, suggestion(normalised(name), graded));
    throw UsageError(fmt::format("{} A line gives the mark for one of: {}.", problem, joined(graded, ", ")));
  }
}

void add_override(const Course& course, const Run& run, const TableRow& row, double mark, Overrides& overrides) {
  const std::string exercise = exercise_named(course, run, row.cells[kExercise]);
  const std::vector<std::string> graded = run.exercise_names();
  if (std::find(graded.begin(), graded.end(), exercise) == graded.end()) {
    overrides.unused.push_back(
        fmt::format("{} was not used: this run does not grade {}.", fs::path(row.place).filename().string(), exercise));
    return;
  }

  const Student& student = run.student(row.cells[kStudent]);
  const double most = run.exercise(exercise).max_score;
  if (mark < 0 || mark > most) {
    throw UsageError(
        fmt::format("A mark for {} is from 0 to {}, not {}.", exercise, marks_text(most), row.cells[kMark]));
  }
  if (row.cells[kReason].empty()) throw UsageError("Give a reason: the student's page shows it.");
  if (!overrides.marks.insert({{student.key, exercise}, {mark, row.cells[kReason]}}).second) {
    throw UsageError(fmt::format("An earlier line gives {} a mark for {} too.", student.label, exercise));
  }
}

}  // namespace

Overrides read_overrides(const Course& course, const RunFolder& folder, const Run& run) {
  Overrides overrides;
  if (!fs::exists(folder.overrides())) return overrides;
  for (const TableRow& row : read_table(folder.overrides(), kColumns)) {
    if (is_total_row(row)) continue;
    if (row.cells[kMark].empty()) throw UsageError(row.place + ": The mark is missing. Give one, or delete the line.");
    const double mark = number_in(row, kMark);
    try {
      add_override(course, run, row, mark, overrides);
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
