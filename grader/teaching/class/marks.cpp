#include "grader/teaching/class/marks.h"

#include <cmath>

#include "grader/output/style.h"
#include "grader/support/text.h"

namespace lab {
namespace {

/// To what is shown, so that a total is the sum of its row.
double rounded(double mark) { return std::round(mark * 100) / 100; }

void read_result(const ExerciseResult& result, Mark& mark) {
  mark.verdict = result.verdict;
  mark.status = name_of(result.verdict);
  constexpr size_t kLongest = 500;
  const std::string message =
      result.findings.empty() ? "" : printable(result.findings.front().message.substr(0, kLongest));
  if (!is_marked(result.verdict)) {
    mark.reason = message;
    return;
  }
  mark.graded = rounded(result.score);
  if (!result.findings.empty()) mark.mistake = result.findings.front().kind;
  mark.example = message;
}

}  // namespace

Mark mark_of(const Course& course, const Student& student, const RunExercise& exercise,
             const std::optional<GradeRecord>& record, const Overrides& overrides) {
  Mark mark;
  if (student.withheld.contains(exercise.name)) {
    mark.status = "withheld";
    mark.reason = student.withheld.at(exercise.name);
  } else if (!student.answers.contains(exercise.name)) {
    mark.status = "missing";
    mark.reason = "No file that was handed in defines " + exercise_in(course.folder, exercise.name).entry_point + ".";
    mark.graded = 0;
  } else if (!record) {
    mark.status = "ungraded";
    mark.reason = "The grading did not finish: the run was stopped, or its task or node was lost.";
  } else {
    read_result(record->result, mark);
  }

  mark.mark = mark.graded;
  const auto given = overrides.marks.find({student.key, exercise.name});
  if (given != overrides.marks.end()) {
    mark.mark = rounded(given->second.mark);
    mark.is_overridden = true;
    mark.override_reason = given->second.reason;
  }
  return mark;
}

std::optional<double> total_of(const std::vector<Mark>& marks) {
  double total = 0;
  for (const Mark& mark : marks) {
    if (!mark.mark) return std::nullopt;
    total += *mark.mark;
  }
  return total;
}

std::string mark_text(const std::optional<double>& mark) { return mark ? marks_text(*mark) : ""; }

}  // namespace lab
