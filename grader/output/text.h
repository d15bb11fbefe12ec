// Results for a terminal.
#pragma once

#include <string>
#include <vector>

#include "grader/output/speed_text.h"
#include "grader/pipeline/result.h"

namespace lab {

/// Each with its place, its source line, what happened and what to try. Past `most`, they are only counted.
std::string findings_text(const std::vector<Finding>& findings, const Style& style, size_t most);

std::string exercise_text(const ExerciseResult& result, const Style& style);

/// The closing line of a grading.
std::string summary_text(const Result& result);

std::string profile_text(const Profile& profile, const Style& style);

std::string story_text(const std::vector<StoryLine>& story, const Style& style);

}  // namespace lab
