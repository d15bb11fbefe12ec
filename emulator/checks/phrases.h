// The pieces that findings about kernels are put together from.
#pragma once

#include <string>

#include "emulator/machine/warp.h"

namespace emu {

/// "thread (3, 1) of block (0, 7)", with as many coordinates as the launch uses.
std::string thread_phrase(const Grid& grid, uint64_t block, unsigned thread);
std::string thread_phrase(const Warp& warp, unsigned lane);

/// "560 x 320"
std::string extent_phrase(const std::array<uint64_t, 3>& extent);

/// An access, counted in the region's elements where their size is known and else in units of its own size.
struct Element {
  int64_t index = 0;
  int64_t count = 0;
  std::string phrase;  ///< "element 12 of d_grey"
};
Element element_at(const Region& region, int64_t offset, unsigned bytes, LineId seen_from);

std::string capitalised(std::string text);

}  // namespace emu
