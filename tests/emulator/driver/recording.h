// What a GPU printed for each case, and the comparison with what the emulator prints.
#pragma once

#include <string>
#include <vector>

#include "tests/emulator/driver/program.h"

namespace proof {

/// The lines under "== NAME" in the program's recording; none if the case was never recorded.
std::vector<std::string> recorded_output(const Case& test);

/// Words must be equal, except that a recorded VALUE~TOLERANCE matches any number that close.
bool line_matches(const std::string& recorded, const std::string& printed);

/// The lines that do not match, side by side; empty if all do.
std::string differences(const std::vector<std::string>& recorded, const std::vector<std::string>& printed);

}  // namespace proof
