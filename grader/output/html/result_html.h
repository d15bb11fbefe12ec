// The parts of one exercise's result, for any page that shows one.
#pragma once

#include "grader/output/html/html.h"
#include "grader/pipeline/result.h"

namespace lab {

/// What each mark was won or lost for.
Html marks_html(const ExerciseResult& result);

/// The cells round the first wrong one, and what the answer printed. Empty if there are neither.
Html failure_html(const ExerciseResult& result);

Html story_html(const std::vector<StoryLine>& story);

}  // namespace lab
