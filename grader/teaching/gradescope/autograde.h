// One student's submission, graded against the clock, for a service such as Gradescope.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "grader/course/course.h"
#include "grader/output/feedback.h"
#include "grader/support/process/worker.h"

namespace lab {

struct Autograding {
  std::vector<Feedback> exercises;  ///< All those of the course. One that is still to do has the verdict `error`.
  std::string notes;                ///< Whole lines, on the submission as a whole.
};

/// `save` is called before anything is graded and after each exercise, since the service may stop us at any moment.
/// Each exercise is graded by a user of its own if we are root, and in the sandbox if that can start. With neither, it
/// gets no mark.
Autograding autograde(const Course& course, const std::filesystem::path& submission, Deadline deadline,
                      const std::function<void(const Autograding&)>& save);

/// The deadline for the first of `count` gradings: late, but so that one slow answer cannot cost the others their
/// marks.
Deadline fair_deadline(Deadline now, Deadline deadline, size_t count);

}  // namespace lab
