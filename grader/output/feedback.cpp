#include "grader/output/feedback.h"

#include "grader/output/text.h"

namespace lab {

Feedback feedback_of(const ExerciseResult& result) {
  return {result.name, result.verdict, result.score, result.max_score, exercise_text(result, Style{})};
}

std::vector<Feedback> feedback_of(const Result& result) {
  std::vector<Feedback> all;
  all.reserve(result.exercises.size());
  for (const ExerciseResult& exercise : result.exercises) all.push_back(feedback_of(exercise));
  return all;
}

}  // namespace lab
