// The parts of an exercise's files that follow from its other files, so that nothing is stated twice.
#pragma once

#include <functional>

#include "grader/course/course.h"

namespace lab {

struct GeneratedText {
  fs::path path;                                           ///< From the top of the course.
  std::function<std::string(const std::string&)> refresh;  ///< Keeps all that the author wrote.
};

/// The header, with its parameters and tolerance; and the lesson, with those and the table of marks.
std::vector<GeneratedText> generated_texts(const Assignment& assignment);

/// Without what lies between each // TODO and its // END TODO.
std::string emptied(std::string_view solution);

}  // namespace lab
