// The JSON files of a run folder. One in a newer lab's format is refused with UsageError, and left alone.
#pragma once

#include <optional>

#include "grader/teaching/class/history.h"
#include "grader/teaching/class/run.h"
#include "grader/teaching/class/run_folder.h"

namespace lab {

/// Throws UsageError if there is none, or it is damaged.
Run load_run(const RunFolder& folder);
void save_run(const RunFolder& folder, const Run& run);

/// A damaged record is no record: its answer is graded again.
std::optional<GradeRecord> load_record(const RunFolder& folder, const RunExercise& exercise,
                                       const std::string& source_sha256);
void save_record(const RunFolder& folder, const GradeRecord& record);

/// Whether there is a record that another try would not change. Only a failure of the lab's own might.
bool is_settled(const RunFolder& folder, const Run& run, const Grading& grading);

/// Empty before the first marks. Throws UsageError if it is damaged.
History load_history(const RunFolder& folder);
void save_history(const RunFolder& folder, const History& history);

}  // namespace lab
