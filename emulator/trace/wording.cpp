#include "emulator/trace/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "emulator/checks/phrases.h"
#include "emulator/checks/variables.h"

namespace emu {
namespace {

using ptx::DebugType;

/// The type of the element at `offset`, or of the part of it that has `bytes`, with that part's path: ".values[3]". The
/// type is null where none has that size.
std::pair<const DebugType*, std::string> part_at(const Region& region, size_t offset, size_t bytes) {
  const DebugType* type =
      region.type != nullptr && region.type->kind == DebugType::kArray ? region.type->element : region.type;
  std::string path;
  while (type != nullptr && type->bytes > bytes) {
    offset %= type->bytes;
    if (type->kind == DebugType::kArray) {
      path += element_of("", *type, static_cast<int64_t>(offset)).phrase;
      type = type->element;
      continue;
    }
    const auto member = std::ranges::find_if(
        type->members, [&](const DebugType::Member& each) { return offset - each.offset < each.type->bytes; });
    if (member == type->members.end()) return {};
    path += "." + member->name;
    offset -= member->offset;
    type = member->type;
  }
  return {type != nullptr && type->bytes == bytes ? type : nullptr, path};
}

}  // namespace

std::string dim3_text(const Extent& size, const Extent& other) {
  if (size[2] != 1 || other[2] != 1) return fmt::format("({}, {}, {})", size[0], size[1], size[2]);
  return size[1] != 1 || other[1] != 1 ? fmt::format("({}, {})", size[0], size[1]) : std::to_string(size[0]);
}

std::string thread_text(const Recording& recording, const TracedThread& who) {
  const TracedLaunch& shape = recording.launches[who.launch].shape;
  return thread_phrase(shape.grid, shape.block, who.block, who.thread);
}

std::string cell_text(const Region& region, size_t offset, unsigned bytes) {
  return element_at(region, static_cast<int64_t>(offset), bytes, kNoLine).phrase +
         part_at(region, offset, bytes).second;
}

std::string cell_text(const MemoryTouch& touch, unsigned lane) {
  return cell_text(*touch.region, touch.offsets[lane], touch.bytes);
}

std::string touched_value(const MemoryTouch& touch, unsigned lane, AddressSpace& memory) {
  if (has_lane(touch.unwritten, lane)) return "unwritten";
  const std::span bytes = std::span(touch.values).subspan(size_t{lane} * touch.bytes, touch.bytes);
  if (const DebugType* type = part_at(*touch.region, touch.offsets[lane], touch.bytes).first;
      type != nullptr && type->kind != DebugType::kOther)
    return value_text(*type, bytes, memory);
  const bool is_float = (touch.type.kind == ptx::Type::kFloat && touch.type.bits >= 32) ||
                        (touch.flow == Flow::kSamples && touch.bytes % 4 == 0);
  const DebugType part{is_float                 ? DebugType::kFloat
                       : touch.type.is_signed() ? DebugType::kSigned
                                                : DebugType::kUnsigned,
                       std::clamp(touch.type.bytes(), 1U, touch.bytes)};
  std::string text;
  for (size_t at = 0; at + part.bytes <= bytes.size(); at += part.bytes)
    text += (at == 0 ? "" : ", ") + value_text(part, bytes.subspan(at, part.bytes), memory);
  return part.bytes == bytes.size() ? text : "(" + text + ")";
}

std::string coordinates_text(const MemoryTouch& touch, unsigned lane) {
  if (!touch.fetch) return "";
  const auto text = [&](size_t axis) {
    const uint32_t bits = touch.fetch->coordinates[axis][lane];
    return touch.fetch->has_whole_coordinates ? std::to_string(static_cast<int32_t>(bits))
                                              : fmt::format("{:.7g}", std::bit_cast<float>(bits));
  };
  return touch.fetch->texture.pitch == 0 ? " at " + text(0) : fmt::format(" at ({}, {})", text(0), text(1));
}

std::string texture_text(const Texture& texture) {
  constexpr std::array kModes = {"cudaAddressModeWrap", "cudaAddressModeClamp", "cudaAddressModeMirror",
                                 "cudaAddressModeBorder"};
  const auto mode = [&](size_t axis) { return kModes[static_cast<size_t>(texture.modes[axis])]; };
  return fmt::format("{} columns and {} rows, {} coordinates, {}, and {}", texture.size[0], texture.size[1],
                     texture.normalised_coordinates ? "normalised (0 to 1)" : "unnormalised",
                     texture.filters ? "cudaFilterModeLinear" : "cudaFilterModePoint",
                     mode(0) == mode(1) ? mode(0) : fmt::format("{} in x but {} in y", mode(0), mode(1)));
}

}  // namespace emu
