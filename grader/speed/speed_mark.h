// Marks for GPU time: an answer and the solution are timed one after the other, as `lab bench` would time them.
#pragma once

#include <optional>
#include <vector>

#include "grader/course/speed_marks.h"
#include "grader/pipeline/grade/grade.h"

namespace lab {

/// `grade`, and then the course's marks for speed, if it has any. With no GPU they are neither earned nor counted.
/// Several threads may call this at once: while one times, the others keep off the GPU.
ExerciseResult grade_with_speed(const Answer& answer, const std::vector<Case>& cases, const GradeOptions& options);

/// Its second half, for an answer that passed. With no GPU the emulator stands in, which serves to test this code.
void add_speed_mark(const Answer& answer, const SpeedMarks& speed, const GradeOptions& options, ExerciseResult& result);

}  // namespace lab
