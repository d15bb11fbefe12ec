// `lab nvcc`: the real nvcc, with a command line changed so that what it builds runs on the emulator.
#pragma once

#include <string>
#include <vector>

namespace lab {

/// Prints what nvcc prints, and returns its exit status.
int stand_in_for_nvcc(const std::vector<std::string>& words);

}  // namespace lab
