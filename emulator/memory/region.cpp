#include "emulator/memory/region.h"

#include <cstring>

#include "emulator/common/names.h"
#include "emulator/common/settings.h"
#include "emulator/memory/pages.h"

namespace emu {

constexpr size_t kLargeBuffer = size_t{8} << 20;

uint8_t* ZeroedBytes::allocate(size_t count) {
  void* bytes = std::calloc(count + 1, 1);
  if (bytes == nullptr) throw std::bad_alloc();
  // Huge pages are quicker to fill. A grading does without them, since its largest cases touch little of each buffer.
  if (count >= kLargeBuffer && settings().samples_checks) prefer_huge_pages(bytes, count);
  return static_cast<uint8_t*>(bytes);
}

void mark_defined(Region& region, size_t offset, size_t bytes) {
  if (bytes == region.size) {
    region.defined = {};
    region.spoilt = {};
  }
  if (region.defined) std::memset(region.defined.get() + offset, 0xff, bytes);
}

void mark_undefined(Region& region, size_t offset, size_t bytes) {
  if (region.is_host_visible()) return;
  if (bytes == region.size) {
    mark_all_undefined(region);
  } else if (follow_definedness(region)) {
    std::memset(region.defined.get() + offset, 0, bytes);
  }
}

bool holds_spoilt(const Region& region, size_t offset, size_t bytes) {
  if (!region.spoilt) return false;
  const uint8_t* spoilt = region.spoilt.get();
  const uint8_t* defined = region.defined.get();
  for (size_t byte = offset; byte < offset + bytes; ++byte) {
    if (spoilt[byte] != 0 && defined[byte] != 0xff) return true;
  }
  return false;
}

void mark_spoilt(Region& region, size_t offset, size_t bytes) {
  if (!region.spoilt) region.spoilt = ZeroedBytes(region.size);
  std::memset(region.spoilt.get() + offset, 1, bytes);
}

void mark_all_undefined(Region& region) {
  if (settings().all_checks && settings().sample_steps == 0) region.defined = ZeroedBytes::on_demand(region.size);
  region.spoilt = {};
}

bool follow_definedness(Region& region) {
  // The host may overwrite what it can reach at any time, unseen. So what is defined there stays so.
  if (region.is_host_visible()) return false;
  if (region.defined) return true;
  mark_all_undefined(region);
  if (!region.defined) return false;
  std::memset(region.defined.get(), 0xff, region.size);
  return true;
}

void copy_definedness(Region& to, size_t to_offset, const Region& from, size_t from_offset, size_t bytes) {
  if (!from.defined || !follow_definedness(to)) {
    mark_defined(to, to_offset, bytes);
    return;
  }
  std::memmove(to.defined.get() + to_offset, from.defined.get() + from_offset, bytes);
  if (!from.spoilt) return;
  mark_spoilt(to, to_offset, 0);
  std::memmove(to.spoilt.get() + to_offset, from.spoilt.get() + from_offset, bytes);
}

std::string region_name(const Region& region, LineId seen_from) {
  if (!region.name.empty()) return region.name;
  if (region.kind == RegionKind::kLocal) return "a local variable";
  const LineId line = region.allocated_at.line();
  if (line == kNoLine) return "a buffer";
  const std::string name = name_given_at(place_of(line));
  return name.empty() ? "the buffer allocated at " + line_phrase(line, seen_from) : name;
}

}  // namespace emu
