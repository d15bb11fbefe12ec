// An exercise's result as other systems want it: a mark, and the terminal's text without its colours.
#pragma once

#include <string>
#include <vector>

#include "grader/pipeline/result.h"

namespace lab {

struct Feedback {
  std::string name;
  Verdict verdict = Verdict::kError;
  double score = 0;
  double max_score = 0;
  std::string text;
};

Feedback feedback_of(const ExerciseResult& result);
std::vector<Feedback> feedback_of(const Result& result);

}  // namespace lab
