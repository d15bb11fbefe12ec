// Grading one stored answer, with cases that the whole class shares.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "grader/pipeline/grade/grade.h"
#include "grader/teaching/class/run.h"
#include "grader/teaching/class/run_folder.h"

namespace lab {

/// Makes an exercise's cases and their references once, when the first answer needs them. For any number of threads.
class Marker {
 public:
  Marker(const Course& course, const RunFolder& folder, const RunExercise& exercise, std::optional<Gpu> gpu);
  Marker(const Marker&) = delete;
  Marker& operator=(const Marker&) = delete;

  /// Whatever goes wrong becomes the verdict `error`, but for an interrupt.
  GradeRecord grade_answer(const std::string& source_sha256);

 private:
  void make_cases_once();

  const Course& course_;
  const RunFolder& folder_;
  const RunExercise& graded_;
  std::optional<Gpu> gpu_;
  Assignment assignment_;
  Exercise exercise_;  ///< The course's, but that it looks its references up.
  std::mutex making_;
  std::vector<Case> cases_;
  std::vector<Expected> references_;
};

/// Says why the lab could not grade an answer.
GradeRecord failure_record(const RunExercise& exercise, const std::string& source_sha256, const std::string& reason);

/// What a student types to get the same cases.
std::string student_replay(const RunExercise& exercise);

}  // namespace lab
