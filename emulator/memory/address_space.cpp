#include "emulator/memory/address_space.h"

#include <sys/mman.h>
#include <unistd.h>

#include "emulator/common/limits.h"
#include "emulator/common/unsupported.h"

namespace emu {
namespace {

size_t page_bytes() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }
size_t whole_pages(size_t bytes) { return (bytes + page_bytes() - 1) / page_bytes() * page_bytes(); }

/// Host-visible memory has pages of its own, with an inaccessible one on each side.
uint8_t* map_host_pages(size_t bytes) {
  void* pages = mmap(nullptr, whole_pages(bytes) + 2 * page_bytes(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  uint8_t* data = static_cast<uint8_t*>(pages) + page_bytes();
  if (mprotect(data, whole_pages(bytes), PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  return data;
}

/// Gives the memory back and keeps the addresses, so that nothing else appears there.
void retire_host_pages(uint8_t* data, size_t bytes) {
  madvise(data, whole_pages(bytes), MADV_DONTNEED);
  mprotect(data, whole_pages(bytes), PROT_NONE);
}

uint64_t distance(const Region& region, uint64_t address) {
  if (address < region.address) return region.address - address;
  return region.contains(address, 1) ? 0 : address - region.address - region.size + 1;
}

}  // namespace

uint64_t AddressSpace::next_address(size_t bytes) {
  // The first buffers are further apart than any 32-bit index reaches; later ones make do with less.
  ++allocations_;
  const uint64_t gap = uint64_t{1} << (allocations_ <= 64 ? 38 : (allocations_ <= 1024 ? 32 : 21));
  const uint64_t address = (next_ + 2 * gap - 1) / gap * gap - gap / 2;
  next_ = address + bytes;
  if (next_ >= kEnd) throw Unsupported("more than about three million allocations in one process");
  return address;
}

Region* AddressSpace::allocate(RegionKind kind, size_t bytes) {
  if (bytes > limit::kDeviceBytes - in_use_) return nullptr;
  Region region{.kind = kind, .size = bytes};
  if (region.is_host_visible()) {
    region.data = map_host_pages(bytes);
    region.address = reinterpret_cast<uint64_t>(region.data);
  } else {
    region.storage = ZeroedBytes(bytes);
    region.data = region.storage.get();
    region.address = next_address(bytes);
  }
  mark_all_undefined(region);
  in_use_ += bytes;
  const uint64_t address = region.address;
  return &(regions_[address] = std::move(region));
}

Region* AddressSpace::adopt(void* host, size_t bytes) {
  const auto address = reinterpret_cast<uint64_t>(host);
  const auto next = regions_.lower_bound(address);
  if (find(address) != nullptr || (next != regions_.end() && next->first - address < bytes)) return nullptr;
  if (bytes > limit::kDeviceBytes) throw Unsupported("cudaHostRegister on more than 2 GiB");
  return &(regions_[address] = {RegionKind::kRegistered, address, bytes, static_cast<uint8_t*>(host)});
}

void AddressSpace::release(Region& region, const HostTrace& where) {
  if (region.kind == RegionKind::kRegistered) {
    regions_.erase(region.address);
    return;
  }
  if (region.is_host_visible()) retire_host_pages(region.data, region.size);
  in_use_ -= region.size;
  region.data = nullptr;
  region.storage = {};
  region.defined = {};
  region.freed = true;
  region.freed_at = where;
}

Region* AddressSpace::find(uint64_t address) {
  auto after = regions_.upper_bound(address);
  if (after == regions_.begin()) return nullptr;
  Region& region = (--after)->second;
  return !region.freed && region.contains(address, 1) ? &region : nullptr;
}

Region* AddressSpace::nearest(uint64_t address) {
  Region* best = nullptr;
  const auto consider = [&](Region& region) {
    // Beyond its guard pages, the surroundings of host-visible memory belong to the host.
    const bool plausible =
        region.is_host_visible() ? distance(region, address) <= page_bytes() : is_device_address(address);
    if (plausible && (best == nullptr || distance(region, address) < distance(*best, address))) best = &region;
  };
  const auto after = regions_.upper_bound(address);
  if (after != regions_.begin()) consider(std::prev(after)->second);
  if (after != regions_.end()) consider(after->second);
  return best;
}

}  // namespace emu
