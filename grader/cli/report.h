// The page of one `lab grade`. Whatever goes wrong with it is only a note, and changes no verdict and no exit status.
#pragma once

#include "grader/cli/commands.h"
#include "grader/output/report/report_page.h"

namespace lab {

class Report {
 public:
  Report(const Course& course, const GradeArguments& arguments) : course_(course), arguments_(arguments) {}

  /// `grading` gives the back end and the seed.
  void add(const Answer& answer, const std::vector<Case>& cases, const ExerciseResult& result,
           const ReportData& report_data, const Result& grading);

  /// And says where.
  void write();

 private:
  /// Other files, and single cases, get a page of their own, and leave the student's as it is.
  [[nodiscard]] bool is_progress() const { return arguments_.answer.is_students_own() && arguments_.only_case.empty(); }
  [[nodiscard]] fs::path file() const;

  const Course& course_;
  const GradeArguments& arguments_;
  std::vector<ShownPart> parts_;  ///< Those that failed come first.
  size_t failures_ = 0;
};

}  // namespace lab
