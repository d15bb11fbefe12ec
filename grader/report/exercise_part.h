// One exercise's part of the report.
#pragma once

#include <string>

#include "grader/grading/answer.h"
#include "grader/grading/exhibit.h"
#include "grader/report/values.h"

namespace lab {

struct ExercisePart {
  std::string source_hash;
  Html badge;
  Html marks;
  Html body;
  Values values;
};

/// `record` says how it was graded.
ExercisePart exercise_part(const Answer& answer, const std::vector<Case>& cases, const ExerciseResult& result,
                           const Exhibit& exhibit, const std::string& record);

}  // namespace lab
