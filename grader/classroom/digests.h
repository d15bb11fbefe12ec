// The grader's version, exercise by exercise. A release number would miss an instructor's own edit, and a hash of the
// program would change with every exercise and every machine. digests.cmake writes the table when the lab is built.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace lab {

struct GraderDigest {
  /// Of the sources of the emulator, of the stages of a grading, and of the exercise with all that it includes.
  std::string sha256;
  std::vector<std::string> pictures;  ///< The file names that the exercise's own sources mention.
};

/// By the exercise's folder.
const std::map<std::string, GraderDigest>& grader_digests();

/// Of the timer and of every benchmark, on which only marks for speed depend.
std::string timer_digest();

}  // namespace lab
