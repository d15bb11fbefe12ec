// The last verdict on each of the student's own files, its estimates, and the hints that they have seen, kept in .lab/.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace lab {

struct Attempt {
  std::string verdict;
  double score = 0;
  std::string source_hash;  ///< Tells whether the file has been edited since.
};

/// By exercise. A missing or damaged file is no progress: grading again brings it all back.
std::map<std::string, Attempt> load_progress(const std::filesystem::path& course_folder);

/// Throws LabError if the file cannot be written, or is in a newer lab's format, which is left alone.
void record_attempt(const std::filesystem::path& course_folder, const std::string& exercise, const Attempt& attempt);

/// These two treat their file in the same way.
size_t hints_seen(const std::filesystem::path& course_folder, const std::string& exercise);
void record_hints_seen(const std::filesystem::path& course_folder, const std::string& exercise, size_t count);

/// Notes the estimate for this version of the student's file, and returns that of the version before, or zero.
/// Estimates are compared only within one `setting`: a GPU and a piece of work.
double previous_estimate(const std::filesystem::path& course_folder, const std::string& setting,
                         const std::string& source_hash, double us);

}  // namespace lab
