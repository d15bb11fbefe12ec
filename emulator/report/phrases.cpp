#include "emulator/report/phrases.h"

#include <cctype>

namespace emu {

std::string thread_phrase(const std::array<unsigned, 3>& grid, const std::array<unsigned, 3>& block_size,
                          uint64_t block, unsigned thread) {
  size_t axes = 3;
  while (axes > 1 && grid[axes - 1] == 1 && block_size[axes - 1] == 1) --axes;
  const auto position = [&](const std::array<unsigned, 3>& size, uint64_t index) {
    std::string text;
    for (size_t axis = 0; axis < axes; index /= size[axis++])
      text.append(axis == 0 ? "" : ", ").append(std::to_string(index % size[axis]));
    return axes == 1 ? text : "(" + text + ")";
  };
  return "thread " + position(block_size, thread) + " of block " + position(grid, block);
}

std::string list_phrase(const std::vector<std::string>& parts) {
  std::string text;
  for (size_t i = 0; i < parts.size(); ++i) text += (i == 0 ? "" : i + 1 == parts.size() ? " and " : ", ") + parts[i];
  return text;
}

std::string capitalised(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

}  // namespace emu
