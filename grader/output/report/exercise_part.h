// One exercise's part of the report.
#pragma once

#include <string>

#include "grader/output/report/values.h"
#include "grader/pipeline/grade/answer.h"
#include "grader/pipeline/grade/report_data.h"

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
                           const ReportData& report_data, const std::string& record);

}  // namespace lab
