// Wording that the emulator's findings and the readers of its reports share.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace emu {

/// "thread (3, 1) of block (0, 7)", with as many coordinates as the launch uses.
std::string thread_phrase(const std::array<unsigned, 3>& grid, const std::array<unsigned, 3>& block_size,
                          uint64_t block, unsigned thread);

/// "a, b and c"
std::string list_phrase(const std::vector<std::string>& parts);

std::string capitalised(std::string text);

}  // namespace emu
