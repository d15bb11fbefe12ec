// The part of each of the student's own files as it was last graded, kept in .lab/report/.
#pragma once

#include <optional>

#include "grader/output/report/exercise_part.h"

namespace lab {

/// Nothing if it is missing, damaged or of another format: grading again brings it back.
std::optional<ExercisePart> load_part(const Course& course, const Exercise& exercise);

/// Leaves out the fresh values. Throws LabError if it cannot be written, or if a newer lab's is there.
void save_part(const Course& course, const Exercise& exercise, const ExercisePart& part);

}  // namespace lab
