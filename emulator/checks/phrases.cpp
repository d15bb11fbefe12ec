#include "emulator/checks/phrases.h"

#include <fmt/format.h>

#include <cctype>

namespace emu {
namespace {

std::string position_phrase(const Extent& size, uint64_t index, size_t axes) {
  const Extent at = position_in(size, index);
  if (axes == 1) return std::to_string(at[0]);
  return axes == 2 ? fmt::format("({}, {})", at[0], at[1]) : fmt::format("({}, {}, {})", at[0], at[1], at[2]);
}

}  // namespace

std::string thread_phrase(const Grid& grid, uint64_t block, unsigned thread) {
  size_t axes = 3;
  while (axes > 1 && grid.size[axes - 1] == 1 && grid.block_size[axes - 1] == 1) --axes;
  return fmt::format("thread {} of block {}", position_phrase(grid.block_size, thread, axes),
                     position_phrase(grid.size, block, axes));
}

std::string thread_phrase(const Warp& warp, unsigned lane) {
  return thread_phrase(*warp.block->grid, warp.block->index, warp.thread(lane));
}

std::string extent_phrase(const std::array<uint64_t, 3>& extent) {
  if (extent[2] != 1) return fmt::format("{} x {} x {}", extent[0], extent[1], extent[2]);
  return extent[1] != 1 ? fmt::format("{} x {}", extent[0], extent[1]) : std::to_string(extent[0]);
}

Element element_at(const Region& region, int64_t offset, unsigned bytes, LineId seen_from) {
  const auto unit = static_cast<int64_t>(region.element_bytes != 0 ? region.element_bytes : bytes);
  const auto size = static_cast<int64_t>(region.size);
  // A wide load may begin inside the region and end outside it; then it is the end that matters.
  if (offset < size && offset + bytes > size) offset = size;
  Element element{(offset < 0 ? offset - unit + 1 : offset) / unit, size / unit, region_name(region, seen_from)};
  if (region.kind == RegionKind::kLocal || (element.index == 0 && element.count == 1)) return element;
  element.phrase =
      fmt::format("{}element {} of {}",
                  region.element_bytes != 0 || region.kind == RegionKind::kShared ? "" : fmt::format("{}-byte ", bytes),
                  element.index, element.phrase);
  if (region.pitch != 0 && offset >= 0)
    element.phrase += fmt::format(" (row {})", offset / static_cast<int64_t>(region.pitch));
  return element;
}

std::string capitalised(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

}  // namespace emu
