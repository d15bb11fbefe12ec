// The pieces that findings about kernels are put together from.
#pragma once

#include <string>

#include "emulator/machine/warp.h"
#include "emulator/report/phrases.h"

namespace emu {

std::string thread_phrase(const Grid& grid, uint64_t block, unsigned thread);

std::string thread_phrase(const Warp& warp, unsigned lane);

/// "560 x 320"
std::string extent_phrase(const std::array<uint64_t, 3>& extent);

/// An access, counted in the region's elements where their size is known and else in units of its own size.
struct Element {
  int64_t index = 0;
  int64_t count = 0;
  std::string phrase;  ///< "d_grey[12]", "tile[8][33]" or "element 12 of the buffer allocated at line 9"
  std::string size;    ///< "174341" or "32 x 33"
};
Element element_at(const Region& region, int64_t offset, unsigned bytes, LineId seen_from);
/// Likewise, with the row and the column that the source gave, even where the column runs past the end of its row.
Element element_at(const Warp& warp, const Instruction& access, const Region& region, int64_t offset, unsigned lane);
Element element_of(const std::string& name, const ptx::DebugType& type, int64_t offset);

/// The byte of its row that an access to a shared array of several dimensions starts at, where the code tells.
std::optional<int64_t> offset_in_row(const Warp& warp, const Instruction& access, const Region& region, int64_t offset,
                                     unsigned lane);

}  // namespace emu
