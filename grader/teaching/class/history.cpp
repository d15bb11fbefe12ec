#include "grader/teaching/class/history.h"

#include <fmt/format.h>

#include "grader/support/text.h"

namespace lab {
namespace {

PastExercise as_it_stands(const Run& run, const ClassMarks& marks, size_t column) {
  const RunExercise& exercise = run.exercises[column];
  PastExercise now{exercise.setup};
  for (size_t row = 0; row < run.students.size(); ++row) {
    const Student& student = run.students[row];
    const auto answer = student.answers.find(exercise.name);
    now.marks[student.key] = {student.label, marks[row][column].mark,
                              answer == student.answers.end() ? "" : sha256_of(answer->second),
                              marks[row][column].is_overridden};
  }
  return now;
}

std::string cause_of(const PastMark& before, const PastMark& now, std::vector<std::string> changed) {
  if (now.is_overridden) return "override";
  if (before.is_overridden) return "override removed";
  if (before.source_sha256 != now.source_sha256) changed.insert(changed.begin(), "answer");
  if (!changed.empty()) return "changed: " + joined(changed, ", ");
  return now.source_sha256.empty() ? "changed: files handed in" : "graded again";
}

void add_moves(const std::string& exercise, const PastExercise& before, const PastExercise& now,
               std::vector<Move>& moves) {
  const std::vector<std::string> changed = differences(before.setup, now.setup);
  const std::string time = time_now();
  for (const auto& [key, mark] : now.marks) {
    const auto past = before.marks.find(key);
    if (past == before.marks.end()) {
      moves.push_back({time, mark.student, exercise, std::nullopt, mark.mark, "new among the submissions"});
    } else if (past->second.mark != mark.mark) {
      moves.push_back(
          {time, mark.student, exercise, past->second.mark, mark.mark, cause_of(past->second, mark, changed)});
    }
  }
  for (const auto& [key, past] : before.marks) {
    if (now.marks.contains(key)) continue;
    moves.push_back({time, past.student, exercise, past.mark, std::nullopt, "no longer among the submissions"});
  }
}

}  // namespace

std::vector<Move> update_history(History& history, const Run& run, const ClassMarks& marks) {
  std::vector<Move> moves;
  for (size_t column = 0; column < run.exercises.size(); ++column) {
    const std::string& name = run.exercises[column].name;
    PastExercise now = as_it_stands(run, marks, column);
    if (history.exercises.contains(name)) add_moves(name, history.exercises.at(name), now, moves);
    history.exercises[name] = std::move(now);
  }
  history.moves.insert(history.moves.end(), moves.begin(), moves.end());
  return moves;
}

std::string move_text(const Move& move) {
  const auto words = [](const std::optional<double>& mark) { return mark ? mark_text(mark) : "no mark"; };
  return fmt::format("{}, {}: {} -> {} ({})", move.student, move.exercise, words(move.before), words(move.after),
                     move.cause);
}

}  // namespace lab
