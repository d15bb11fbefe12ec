#include "grader/teaching/class/collect.h"

#include <fmt/format.h>

#include <chrono>

#include "grader/support/process/process.h"
#include "grader/support/text.h"
#include "grader/teaching/class/hand_back.h"
#include "grader/teaching/class/pages.h"
#include "grader/teaching/class/plagiarism.h"
#include "grader/teaching/class/similarity.h"
#include "grader/teaching/class/store.h"
#include "grader/teaching/class/tables.h"
#include "grader/teaching/class/warnings.h"
#include "grader/teaching/gradebook/gradebook.h"

namespace lab {
namespace {

void write_gradebook(const RunFolder& folder, const Run& run, Collected& collected) {
  // An earlier run's must not be imported by mistake.
  fs::remove(folder.filled_gradebook());
  if (!run.gradebook_column) {
    if (fs::exists(folder.exported_gradebook())) {
      collected.warnings.emplace_back("The exercises have changed, so there is no import.csv. Give --gradebook again.");
    }
    return;
  }
  double max_score = 0;
  for (const RunExercise& exercise : run.exercises) max_score += exercise.max_score;
  std::vector<GradebookMark> totals;
  totals.reserve(run.students.size());
  for (size_t i = 0; i < run.students.size(); ++i) {
    totals.push_back({run.students[i].name, run.students[i].id, total_of(collected.marks[i]), max_score});
  }
  const FilledGradebook filled =
      fill_gradebook({folder.exported_gradebook(), *run.gradebook_column, run.exercise_names()}, totals);
  write_durably(folder.filled_gradebook(), filled.bytes);
  const auto age = fs::file_time_type::clock::now() - fs::last_write_time(folder.exported_gradebook());
  if (const auto days = std::chrono::floor<std::chrono::days>(age).count(); days > 0) {
    collected.warnings.push_back(
        fmt::format("The export behind import.csv is {} old, and an import would bring back its other cells too. If "
                    "the gradebook has changed since, export it again and give --gradebook.",
                    counted(days, "day")));
  }
  if (filled.filled == 0) collected.warnings.emplace_back("The gradebook was given no mark. Is it this assignment's?");
  collected.notes.push_back(
      fmt::format("The gradebook's column \"{}\" was given {}.", filled.column, counted(filled.filled, "mark")));
  collected.notes.insert(collected.notes.end(), filled.notes.begin(), filled.notes.end());
}

}  // namespace

Collected collect(const Course& course, const RunFolder& folder, const Run& run) {
  const Overrides overrides = read_overrides(course, folder, run);
  History history = load_history(folder);
  Collected collected{.flags = find_copies(course, folder, run), .notes = run.notes};
  for (const Student& student : run.students) {
    throw_if_interrupted();
    collected.marks.push_back(write_feedback(course, folder, run, student, overrides));
  }
  collected.warnings = warnings_on(run, collected.marks);
  collected.warnings.insert(collected.warnings.end(), overrides.unused.begin(), overrides.unused.end());
  remove_stale_feedback(folder, run);
  collected.moves = update_history(history, run, collected.marks);

  write_durably(folder.grades(), grades_csv(run, collected.marks));
  write_file(folder.details(), details_csv(run, collected.marks, collected.flags));
  write_file(folder.changes(), changes_csv(history.moves));
  write_gradebook(folder, run, collected);
  write_feedback_zip(folder, run, collected);
  write_class_page(folder, run, collected);
  export_for_similarity(course, folder, run);
  // Last, so that a run which is killed before it could show the moves finds them again.
  save_history(folder, history);
  return collected;
}

}  // namespace lab
