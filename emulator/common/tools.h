// Running one of the toolchain's programs from inside the user's process.
#pragma once

#include <string>
#include <vector>

namespace emu {

/// What it writes to `stream`, which is standard output or standard error. Empty if it cannot start.
std::string output_of(std::vector<std::string> command, int stream);

}  // namespace emu
