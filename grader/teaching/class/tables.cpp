#include "grader/teaching/class/tables.h"

#include <algorithm>

#include "grader/support/text.h"
#include "grader/teaching/gradebook/csv.h"

namespace lab {
namespace {

using Row = std::vector<std::string>;

/// What the bare numbers of a row do not say.
std::string notes_on(const Run& run, const Student& student, const std::vector<Mark>& marks) {
  std::vector<std::string> notes;
  if (student.is_late) notes.emplace_back("late");
  for (size_t i = 0; i < marks.size(); ++i) {
    const std::string start = run.exercises[i].name + ": ";
    if (marks[i].is_overridden) {
      notes.push_back(start + "override");
    } else if (!marks[i].mark || !marks[i].verdict) {
      notes.push_back(start + marks[i].status);
    }
  }
  return joined(notes, "; ");
}

std::string flag_on(const std::vector<ClassFlag>& flags, const Student& student, const std::string& exercise) {
  for (const ClassFlag& flag : flags) {
    const std::vector<std::string>& group = flag.students;
    if (flag.exercise != exercise || std::find(group.begin(), group.end(), student.label) == group.end()) continue;
    // The first name stands for the group, which may be the whole class.
    return group.size() == 1 ? flag.what : flag.what + " (group of " + group.front() + ")";
  }
  return "";
}

}  // namespace

std::string grades_csv(const Run& run, const ClassMarks& marks) {
  Row heading = run.exercise_names();
  heading.insert(heading.begin(), "student");
  heading.insert(heading.end(), {"total", "notes"});
  std::vector<Row> rows = {heading};
  for (size_t i = 0; i < run.students.size(); ++i) {
    Row& row = rows.emplace_back(1, run.students[i].label);
    for (const Mark& mark : marks[i]) row.push_back(mark_text(mark.mark));
    row.insert(row.end(), {mark_text(total_of(marks[i])), notes_on(run, run.students[i], marks[i])});
  }
  return csv_text(rows);
}

std::string details_csv(const Run& run, const ClassMarks& marks, const std::vector<ClassFlag>& flags) {
  std::vector<Row> rows = {{"student", "id", "exercise", "mark", "max_mark", "status", "graded_mark", "override",
                            "late", "flag", "cause", "message", "file", "source_sha256", "page"}};
  for (size_t i = 0; i < run.students.size(); ++i) {
    const Student& student = run.students[i];
    for (size_t j = 0; j < run.exercises.size(); ++j) {
      const RunExercise& exercise = run.exercises[j];
      const Mark& mark = marks[i][j];
      const HandedAnswer answer =
          student.answers.contains(exercise.name) ? student.answers.at(exercise.name) : HandedAnswer{};
      rows.push_back({student.label, student.id, exercise.name, mark_text(mark.mark), mark_text(exercise.max_score),
                      mark.status, mark_text(mark.graded), mark.override_reason, answer.is_late ? "late" : "",
                      flag_on(flags, student, exercise.name), mark.mistake, mark.reason + mark.example, answer.origin,
                      sha256_of(answer), page_of(student)});
    }
  }
  return csv_text(rows);
}

std::string changes_csv(const std::vector<Move>& moves) {
  std::vector<Row> rows = {{"time", "student", "exercise", "before", "after", "cause"}};
  for (const Move& move : moves) {
    rows.push_back({move.time, move.student, move.exercise, mark_text(move.before), mark_text(move.after), move.cause});
  }
  return csv_text(rows);
}

}  // namespace lab
