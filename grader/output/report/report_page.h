// The student's page: progress through the course, and each exercise's part.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "grader/output/html/parts.h"
#include "grader/output/report/exercise_part.h"

namespace lab {

struct ExerciseProgress {
  const Assignment* assignment = nullptr;
  std::string state;
  Tone tone = Tone::kPlain;
  double score = 0;
  bool is_next = false;
};

struct ShownPart {
  const Exercise* exercise = nullptr;
  ExercisePart part;
  bool is_outdated = false;  ///< Its file has been edited since.
};

/// With no `progress` it is a page about some other file than the student's, and says so. The first parts show their
/// fresh values, as far as there is room.
std::string report_page(const std::vector<ExerciseProgress>& progress, const std::vector<ShownPart>& parts);

/// Any page with the report's style and script.
std::string scripted_page(const Html& kind, const Html& title, const Html& body);

/// Throws LabError if `file` cannot be written, or is something else than a report of this or an older lab.
void save_report(const std::filesystem::path& file, const std::string& page);

}  // namespace lab
