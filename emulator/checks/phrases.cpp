#include "emulator/checks/phrases.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace emu {
namespace {

int64_t floor_divided(int64_t offset, int64_t unit) { return (offset < 0 ? offset - unit + 1 : offset) / unit; }

const char* separator_of(const ptx::DebugType& array) { return array.has_one_subscript ? ", " : "]["; }

bool is_array(const ptx::DebugType* type) {
  return type != nullptr && type->kind == ptx::DebugType::kArray && type->element->bytes != 0 && !type->lengths.empty();
}

}  // namespace

std::string thread_phrase(const Grid& grid, uint64_t block, unsigned thread) {
  return thread_phrase(grid.size, grid.block_size, block, thread);
}

std::string thread_phrase(const Warp& warp, unsigned lane) {
  return thread_phrase(*warp.block->grid, warp.block->index, warp.thread(lane));
}

std::string extent_phrase(const std::array<uint64_t, 3>& extent) {
  if (extent[2] != 1) return fmt::format("{} x {} x {}", extent[0], extent[1], extent[2]);
  return extent[1] != 1 ? fmt::format("{} x {}", extent[0], extent[1]) : std::to_string(extent[0]);
}

Element element_of(const std::string& name, const ptx::DebugType& type, int64_t offset) {
  if (!is_array(&type)) return {0, 1, name, "1"};
  const auto unit = static_cast<int64_t>(type.element->bytes);
  Element element{floor_divided(offset, unit), static_cast<int64_t>(type.bytes) / unit};
  int64_t rest = element.index;
  for (size_t axis = type.lengths.size(); axis-- > 1;) {
    const auto length = std::max<int64_t>(1, static_cast<int64_t>(type.lengths[axis]));
    element.phrase =
        fmt::format("{}{}{}", separator_of(type), rest - floor_divided(rest, length) * length, element.phrase);
    rest = floor_divided(rest, length);
  }
  element.phrase = fmt::format("{}[{}{}]", name, rest, element.phrase);
  element.size = fmt::format("{}", fmt::join(type.lengths, " x "));
  return element;
}

Element element_at(const Region& region, int64_t offset, unsigned bytes, LineId seen_from) {
  const ptx::DebugType* type = is_array(region.type) ? region.type->element : region.type;
  const size_t known = type != nullptr && type->bytes != 0 ? type->bytes : region.element_bytes;
  const auto unit = static_cast<int64_t>(known != 0 ? known : bytes);
  const auto size = static_cast<int64_t>(region.size);
  // A wide load may begin inside the region and end outside it; then it is the end that matters.
  if (offset < size && offset + bytes > size) offset = size;
  const std::string name = region_name(region, seen_from);
  if (is_array(region.type) && region.type->bytes != 0) return element_of(name, *region.type, offset);
  Element element{floor_divided(offset, unit), size / unit, name, std::to_string(size / unit)};
  const bool is_scalar = element.index == 0 && element.count == 1 && region.element_bytes == 0 &&
                         (region.type == nullptr || region.kind == RegionKind::kShared ||
                          region.kind == RegionKind::kVariable || region.kind == RegionKind::kConstant);
  if (region.kind == RegionKind::kLocal || is_scalar) return element;
  const bool is_sure = known != 0 || region.kind == RegionKind::kShared;
  element.phrase =
      is_sure && name.find(' ') == std::string::npos
          ? fmt::format("{}[{}]", name, element.index)
          : fmt::format("{}element {} of {}", is_sure ? "" : fmt::format("{}-byte ", bytes), element.index, name);
  if (region.pitch != 0 && offset >= 0)
    element.phrase += fmt::format(" (row {})", offset / static_cast<int64_t>(region.pitch));
  return element;
}

std::optional<int64_t> offset_in_row(const Warp& warp, const Instruction& access, const Region& region, int64_t offset,
                                     unsigned lane) {
  if (access.row_bytes == 0 || !is_array(region.type) || region.type->lengths.size() < 2 ||
      access.row_bytes != region.type->lengths.back() * region.type->element->bytes)
    return std::nullopt;
  return offset - static_cast<int64_t>(warp.get(access.row, lane) - region.address);
}

Element element_at(const Warp& warp, const Instruction& access, const Region& region, int64_t offset, unsigned lane) {
  Element element = element_at(region, offset, access.memory.bytes(), warp.line(access));
  if (const auto within = offset_in_row(warp, access, region, offset, lane)) {
    const std::string row = element_of(region.name, *region.type, offset - *within).phrase;
    const char* separator = separator_of(*region.type);
    element.phrase = fmt::format("{}{}{}]", row.substr(0, row.rfind(separator)), separator,
                                 floor_divided(*within, static_cast<int64_t>(region.type->element->bytes)));
  }
  return element;
}

}  // namespace emu
