// Compiles a course's own C++ when it is first needed, and keeps the result under the hash of all that went into it.
#pragma once

#include <string>
#include <vector>

#include "grader/support/files.h"

namespace lab {

/// One run of the compiler. Its text includes the course's files, by their paths from the top of the course.
struct Unit {
  std::string text;
  std::vector<std::string> flags;
};

/// A line of such a text.
std::string including(const fs::path& file);

/// Both throw UsageError, with the compiler's words, if the code has a mistake. Any thread may call them.
fs::path compiled_object(const fs::path& course, const Unit& unit);

/// The units are compiled side by side. With `is_complete`, they may not leave the lab to define anything.
fs::path compiled_library(const fs::path& course, const std::vector<Unit>& units, bool is_complete = false);

/// It stays loaded. Throws UsageError.
void* load_library(const fs::path& library);

/// The files of the cache that this process has used. An installation takes them along.
std::vector<fs::path> cache_files_used();

}  // namespace lab
