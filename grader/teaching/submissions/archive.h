// Runs the unpacker, under limits.
#pragma once

#include <map>
#include <string>

#include "grader/teaching/submissions/limits.h"

namespace lab {

/// Why entries were refused, by the path of the empty file that stands in for each.
using Refusals = std::map<std::string, std::string>;

/// What an archive may use up, and what earlier ones have.
struct Allowance {
  ArchiveLimits limit;
  ArchiveLimits used;
};

/// Unpacks `file` into the new folder `folder`, and adds to `refusals`. Gives why it could not, in words that follow
/// the file's name, or else nothing. Throws LabError if the disk is full.
std::string unpack(const fs::path& file, const fs::path& folder, const IntakeLimits& limits, Allowance& allowance,
                   Refusals& refusals);

}  // namespace lab
