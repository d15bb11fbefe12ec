// The first step of a run: from the submissions to a run folder that lists what is left to grade.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/teaching/class/run.h"
#include "grader/teaching/class/run_folder.h"

namespace lab {

/// The gradebook that an LMS exported. Where no file is named, the run's earlier one stays.
struct GradebookChoice {
  std::string file;
  std::string column;
};

struct RunRequest {
  fs::path source;
  std::vector<std::string> only;  ///< Exercises; none means all of the course's but the private ones.
  std::optional<uint32_t> seed;   ///< Otherwise the folder keeps its own, or draws one.
  std::string backend = "emulator";
  bool sandboxed = true;
  GradebookChoice gradebook;
};

/// In teaching order. Throws UsageError.
std::vector<const Assignment*> chosen_assignments(const Course& course, const std::vector<std::string>& only);

/// Every mistake in the instructor's own files is found here, before anything is graded or the earlier run replaced.
Run prepare_run(const Course& course, const RunFolder& folder, const RunRequest& request);

/// Checks the gradebook, and keeps a copy, and tells `run`, which the caller then saves.
void adopt_gradebook(const RunFolder& folder, const GradebookChoice& choice, Run& run);

}  // namespace lab
