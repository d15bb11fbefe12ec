// Undefined bits in registers, and how instructions pass them on.
#pragma once

#include <unordered_map>

#include "emulator/machine/warp.h"

namespace emu {

/// Where an undefined value came from, which is where a finding about it points.
struct Origin {
  enum Kind : uint8_t { kMemory, kVariable, kShuffle };
  Kind kind = kVariable;
  uint8_t bytes = 0;
  uint16_t thread = 0;
  LineId line = kNoLine;  ///< An unset variable has none until something uses it.
  uint32_t offset = 0;    ///< In `region`; for a shuffle, the lane that was asked.
  uint64_t block = 0;
  const Region* region = nullptr;
  const Variable* variable = nullptr;  ///< In local memory, where -G tells. `offset` is then within the variable.
};

struct Taint {
  /// The most that has been done to the value since its origin.
  enum Past : uint8_t { kCopied, kMasked, kComputed };

  uint64_t bits = 0;  ///< The undefined ones.
  Past past = kCopied;
  Origin origin;
};

/// The taints of one frame's registers. The frame is traced for as long as it has any.
class FrameTaints {
 public:
  void reset(Frame& frame);

  Mask lanes(Operand operand) const { return operand.is_register() && !masks_.empty() ? masks_[operand.slot] : 0; }
  /// Without any bits where the lane is defined.
  Taint get(Operand operand, unsigned lane) const;
  void set(Operand operand, unsigned lane, const Taint& taint);
  void clear(Operand operand, Mask mask);

  /// Whatever this lane returns from the frame depends on an undefined value.
  void spoil_results(unsigned lane, const Taint& cause);
  const std::unordered_map<unsigned, Origin>& spoilt_results() const { return spoilt_results_; }

 private:
  Frame* frame_ = nullptr;
  std::vector<Mask> masks_;  ///< By slot; empty while nothing is tainted.
  std::unordered_map<uint32_t, Lanes<Taint>> taints_;
  size_t tainted_slots_ = 0;
  std::unordered_map<unsigned, Origin> spoilt_results_;  ///< By lane.
};

/// Updates the taints for an instruction that works on registers alone, before it runs.
void propagate(const Warp& warp, const Instruction& instruction, Mask mask, FrameTaints& taints);

}  // namespace emu
