// The little of this machine that the compilers, and the programs that they make, need in the sandbox.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "grader/support/files.h"

namespace lab {

/// The first such program on the PATH; empty if there is none.
fs::path find_program(const std::string& name);

/// Files and folders that exist, none of them inside another.
std::vector<fs::path> toolchain_paths();

/// The few variables that say where a toolchain is, without the folders that are not among `visible`.
std::map<std::string, std::string> toolchain_environment(const std::vector<fs::path>& visible);

}  // namespace lab
