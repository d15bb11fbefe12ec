// The mark that counts for each student and exercise: from the stored result, the download and the overrides.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/teaching/class/class_page.h"
#include "grader/teaching/class/overrides.h"
#include "grader/teaching/class/run.h"

namespace lab {

struct Mark : ClassMark {
  /// A verdict, or "missing" (not handed in), "withheld" (a person must look at the files) or "ungraded".
  std::string status;
  std::optional<double> graded;  ///< Before any override.
  std::string override_reason;
};

/// In the order of the run's students, and then of its exercises.
using ClassMarks = std::vector<std::vector<Mark>>;

/// `record` is that of the student's answer, if there is one.
Mark mark_of(const Course& course, const Student& student, const RunExercise& exercise,
             const std::optional<GradeRecord>& record, const Overrides& overrides);

/// Nothing while any of them has no mark: a smaller sum would hide a zero.
std::optional<double> total_of(const std::vector<Mark>& marks);

/// Empty for no mark.
std::string mark_text(const std::optional<double>& mark);

}  // namespace lab
