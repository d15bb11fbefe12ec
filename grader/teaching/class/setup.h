// All that a mark depends on, but for the answer. While it stays the same, a stored result stands.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "grader/course/course.h"

namespace lab {

/// What the instructor chose for the whole class.
struct Choices {
  uint32_t seed = 0;
  std::string backend = "emulator";  ///< Or "gpu".
  bool sandboxed = true;
};

struct Setup {
  Choices choices;
  std::string grader;  ///< The SHA-256 of the lab's grading code and of the rubric.
  std::string config;  ///< What course.toml says that bears on this exercise, in words.
  std::string files;   ///< The SHA-256 of its headers, starter and pictures.
  std::string nvcc;
  std::string host_compiler;
};

/// Throws UsageError if a file of the course is missing, and LabError if a compiler does not start.
Setup current_setup(const Course& course, const Assignment& assignment, const Choices& choices);

using Facts = std::vector<std::pair<std::string, std::string>>;

/// Each part under the name that people know it by.
Facts facts_of(const Setup& setup);

/// The names of the parts that differ.
std::vector<std::string> differences(const Setup& before, const Setup& now);

/// The same, against the course and the machine as they are now.
std::vector<std::string> changes_since(const Course& course, const std::string& exercise, const Setup& before);

}  // namespace lab
