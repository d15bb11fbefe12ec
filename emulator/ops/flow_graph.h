// What the decoder must work out about a function as a whole.
#pragma once

#include <span>
#include <vector>

#include "emulator/machine/program.h"

namespace emu {

struct VirtualRegister {
  bool wide = false;
  bool temporary = false;  ///< The decoder's own: written and read within one statement, under one guard.
};

/// Fuses each product with the sums that use it, within one basic block, as nvcc does in any build but a -G one.
void fuse_multiply_adds(std::span<Instruction> run);

/// Within one basic block, works out addresses in fewer steps. It leaves the steps that are no longer needed.
void fuse_indexing(Code& code, std::span<Instruction> run);

/// Drops needless copies, fuses, sets each branch's `join`, and finds the registers that may be read unset. Then packs
/// the virtual registers, which operands of Bank::kFrame number so far, into as few slots as their lifetimes allow:
/// unoptimised PTX has thousands, and a block's frames would not stay in the cache.
///
/// Optimised code is counted, so there each instruction stays. The registers of variables are never reused.
void finish_code(Code& code, const std::vector<VirtualRegister>& registers, bool is_optimised);

}  // namespace emu
