// The buffers that timed calls work on: a set for each call of a sample, so that none finds its data in the cache.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <memory>
#include <vector>

#include "grader/exercise/harness/harness.h"
#include "grader/speed/timer/plan.h"

namespace lab {

/// These throw DeviceError. The first is for our own calls, the second for what an answer may have left behind.
void check_setup(cudaError_t error);
void check_answer(cudaError_t error);

int device_attribute(cudaDeviceAttr attribute);

using Allocation = std::unique_ptr<std::byte, void (*)(std::byte*)>;
Allocation allocate(size_t bytes, Memory memory, bool is_pinned);

/// What one call is given.
struct BufferSet {
  std::vector<Argument> arguments;
  std::vector<double> parameters;
};

class BufferSets {
 public:
  /// The plan must outlive it.
  explicit BufferSets(const Plan& plan);

  /// How many sets the plan allows and the device has room for. It may be none.
  [[nodiscard]] size_t capacity() const { return capacity_; }
  /// How many calls it takes to fill the device's cache.
  [[nodiscard]] size_t calls_to_fill_cache() const;

  /// Gives a set the inputs of `draw` and poisoned outputs. Sets are made as they are first filled, in order.
  void fill(size_t set, size_t draw);
  /// Leaves nothing of any set in the device's cache, and waits for the device.
  void flush_cache() const;

  [[nodiscard]] size_t repeats() const { return plan_.repeats; }
  void call(size_t set) const { call_entry_point(sets_[set].arguments, sets_[set].parameters); }

  /// Whether the end of each output has lost its poison.
  [[nodiscard]] bool is_written(size_t set) const;
  [[nodiscard]] Array probe(size_t set) const;

 private:
  std::byte* keep(size_t bytes, Memory memory);

  const Plan& plan_;
  size_t cache_bytes_;
  size_t capacity_ = 0;
  std::vector<Allocation> allocations_;
  std::vector<std::byte*> stocks_;
  std::byte* flusher_ = nullptr;
  std::vector<BufferSet> sets_;
};

}  // namespace lab
