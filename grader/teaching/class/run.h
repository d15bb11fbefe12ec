// A class's run: who handed in what, and how it is to be graded. It is all that a task on another machine needs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/pipeline/result.h"
#include "grader/teaching/class/setup.h"
#include "grader/teaching/submissions/intake.h"

namespace lab {

struct RunExercise {
  std::string name;
  double max_score = 0;
  Setup setup;
};

/// One text to be graded. Students who handed in the same text share it.
struct Grading {
  std::string exercise;
  std::string source_sha256;

  bool operator==(const Grading&) const = default;
};

struct Run {
  std::string title;  ///< The name of the download.
  DownloadLayout layout = DownloadLayout::kFolders;
  std::vector<RunExercise> exercises;
  std::vector<Student> students;  ///< Each answer's file is named after its SHA-256.
  std::vector<std::string> notes;
  /// Set if an LMS's gradebook is to be filled in. It is empty where the column is left to the lab.
  std::optional<std::string> gradebook_column;
  /// What had no result when the run was prepared, exercise by exercise. Tasks share out this list.
  std::vector<Grading> pending;

  [[nodiscard]] const Choices& choices() const { return exercises.front().setup.choices; }
  [[nodiscard]] std::vector<std::string> exercise_names() const;
  /// Throws UsageError.
  [[nodiscard]] const RunExercise& exercise(const std::string& name) const;
  /// By label, key or the LMS's id, in any letter case. Throws UsageError.
  [[nodiscard]] const Student& student(const std::string& name) const;
};

std::string sha256_of(const HandedAnswer& answer);

/// The feedback page, from the run's folder.
std::string page_of(const Student& student);

/// Task `task` of `tasks`, from 0. Neighbours in the list stay together, since they share their cases.
std::vector<Grading> share_of(const Run& run, size_t task, size_t tasks);

/// A result, with all that it takes to replay it.
struct GradeRecord {
  Setup setup;
  std::string lab_version;
  std::string device;
  std::string graded_at;
  ExerciseResult result;  ///< Its source_hash is the answer's SHA-256.
};

/// As in 2030-01-31T12:00:00Z.
std::string time_now();

}  // namespace lab
