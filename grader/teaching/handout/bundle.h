// Files on their way to students, held in memory so that nothing is written until all of it is known to be right.
#pragma once

#include <map>
#include <string>

namespace lab {

struct BundledFile {
  std::string bytes;
  bool is_program = false;
};

/// By path from the top of the course.
using Bundle = std::map<std::string, BundledFile>;

}  // namespace lab
