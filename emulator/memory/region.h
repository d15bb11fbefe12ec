#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include "emulator/common/host_trace.h"
#include "emulator/ptx/debug_info.h"

namespace emu {

/// Bytes that start as zeros and take up memory only once they are touched.
class ZeroedBytes {
 public:
  ZeroedBytes() = default;
  explicit ZeroedBytes(size_t count) : bytes_(allocate(count)) {}

  /// These do not even count towards the process's limit until the first get().
  static ZeroedBytes on_demand(size_t count) {
    ZeroedBytes bytes;
    bytes.promised_ = count + 1;
    return bytes;
  }

  uint8_t* get() const {
    if (!bytes_ && promised_ != 0) bytes_.reset(allocate(promised_));
    return bytes_.get();
  }
  explicit operator bool() const { return bytes_ || promised_ != 0; }

 private:
  struct Free {
    void operator()(uint8_t* bytes) const { std::free(bytes); }
  };
  static uint8_t* allocate(size_t count);

  mutable std::unique_ptr<uint8_t, Free> bytes_;
  size_t promised_ = 0;
};

enum class RegionKind : uint8_t {
  kDevice,      ///< cudaMalloc and its relatives
  kDeviceHeap,  ///< malloc or new in a kernel
  kVariable,    ///< __device__
  kArray,       ///< cudaMallocArray
  kManaged,
  kPinned,      ///< cudaMallocHost
  kRegistered,  ///< The program's own memory, after cudaHostRegister
  kConstant,
  kParameters,
  kShared,        ///< One block's copy of one shared variable
  kLocal,         ///< The stacks of one warp's threads, one after another
  kLaunchBuffer,  ///< Where a thread puts the arguments of a kernel that it launches
};

/// One piece of memory with bounds of its own.
struct Region {
  RegionKind kind = RegionKind::kDevice;
  uint64_t address = 0;  ///< As a kernel sees it.
  size_t size = 0;
  uint8_t* data = nullptr;  ///< Where the emulator keeps it; equal to `address` only if the host can see it too.
  ZeroedBytes storage;      ///< Owns `data`, unless the host can see it.

  /// A set bit for each bit of `data` that has been given a value. Null where all have, or nobody is checking.
  ZeroedBytes defined;

  std::string name;          ///< Empty where only the allocating line can tell.
  size_t element_bytes = 0;  ///< 0 where unknown.
  size_t pitch = 0;
  HostTrace allocated_at;
  bool freed = false;
  HostTrace freed_at;

  /// Non-zero for each byte that a kernel has computed from undefined values. Null until one has.
  ZeroedBytes spoilt;
  std::vector<bool> untouched_pages;  ///< Of host-visible memory: those that nobody is known to have used.
  int device = 0;                     ///< The one that was current when it was allocated.
  /// Of the whole variable, or of each element of an allocation. Null without -G.
  const ptx::DebugType* type = nullptr;

  bool contains(uint64_t start, size_t bytes) const { return bytes <= size && start - address <= size - bytes; }
  bool is_global() const { return kind <= RegionKind::kRegistered; }
  bool is_host_visible() const { return kind >= RegionKind::kManaged && kind <= RegionKind::kRegistered; }
  bool is_read_only() const { return kind == RegionKind::kConstant || kind == RegionKind::kParameters; }
};

/// Records that the host or a copy engine gave these bytes a value.
void mark_defined(Region& region, size_t offset, size_t bytes);

/// The opposite, for a buffer whose contents are of no use.
void mark_undefined(Region& region, size_t offset, size_t bytes);

/// Whether any of these bytes was computed from undefined values, and has not been overwritten since.
bool holds_spoilt(const Region& region, size_t offset, size_t bytes);
void mark_spoilt(Region& region, size_t offset, size_t bytes);

/// Starts to follow which of the region's bytes have a value, beginning with none. Does nothing if that check is off.
void mark_all_undefined(Region& region);

/// Makes `defined` explicit, where it is null for a region that is wholly defined. Returns false if it stays null.
bool follow_definedness(Region& region);

/// Carries definedness along with a copy.
void copy_definedness(Region& to, size_t to_offset, const Region& from, size_t from_offset, size_t bytes);

/// "d_grey", or failing a name "the buffer allocated at line 12".
std::string region_name(const Region& region, LineId seen_from);

}  // namespace emu
