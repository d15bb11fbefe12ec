// Marks that the instructor gave by hand, in overrides.csv.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "grader/teaching/class/run.h"
#include "grader/teaching/class/run_folder.h"

namespace lab {

struct Override {
  double mark = 0;
  std::string reason;
};

struct Overrides {
  std::map<std::pair<std::string, std::string>, Override> marks;  ///< By the student's key and the exercise's name.
  std::vector<std::string> unused;  ///< A sentence for each line whose exercise the run does not grade.
};

/// Throws UsageError, with the line, for any mistake: a mark that was passed over in silence would be a wrong grade.
Overrides read_overrides(const Course& course, const RunFolder& folder, const Run& run);

/// Writes the heading, if there is no file yet.
void start_overrides(const RunFolder& folder);

}  // namespace lab
