// How far the student has got: with each exercise, and in the course.
#pragma once

#include <map>
#include <set>
#include <string>

#include "grader/course/course.h"
#include "grader/course/progress.h"
#include "grader/output/style.h"

namespace lab {

struct ExerciseStatus {
  std::string state;
  Ink ink = Ink::kYellow;
  double score = 0;
  bool is_done = false;
  bool is_started = true;
};

ExerciseStatus status_of(const Course& course, const Assignment& assignment,
                         const std::map<std::string, Attempt>& progress);

/// The first exercise from `start` on that has not passed, going round to the beginning. Null if all have.
const Assignment* next_unfinished(const Course& course, const Assignment& start,
                                  const std::set<const Assignment*>& also_passed = {});

/// The same from the answer that was saved last, so that an exercise which was left out holds nobody back.
const Assignment* current_assignment(const Course& course);

}  // namespace lab
