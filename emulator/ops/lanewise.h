// Two ways to make an instruction from a function of one lane's values.
#pragma once

#include <cfenv>
#include <utility>

#include "emulator/machine/vectorised.h"
#include "emulator/machine/warp.h"
#include "emulator/ops/opcodes.h"

namespace emu {

using U32 = uint32_t;
using S32 = int32_t;
using U64 = uint64_t;
using S64 = int64_t;

template <class Operation, class Result, class... Arguments>
void apply_to_lanes(Warp& warp, const Instruction& instruction, Mask mask) {
  const auto compute = [&](const Arguments*... rows) {
    write_lanes(warp.lanes<Result>(instruction.out[0]), mask,
                [=](unsigned lane) { return Operation{}(rows[lane]...); });
  };
  [&]<size_t... kIndex>(std::index_sequence<kIndex...>) { compute(warp.lanes<Arguments>(instruction.in[kIndex])...); }
  (std::index_sequence_for<Arguments...>{});
}

template <class Operation, class Result, class... Arguments>
Handler handler_for(Result (Operation::* /*signature*/)(Arguments...) const) {
  static_assert(sizeof(Result) >= 4 && ((sizeof(Arguments) >= 4) && ...), "a lane has 32 or 64 bits");
  return vectorised<apply_to_lanes<Operation, Result, Arguments...>>();
}

/// The fast way, for common instructions. `operation` has no captures, and runs on the idle lanes' stale values too.
template <class Operation>
Handler lanewise(Operation /*operation*/) {
  return handler_for<Operation>(&Operation::operator());
}

/// The general way. `rounding` is the host's rounding mode while `operation` runs.
Instruction& emit_scalar(Decoder& decoder, Operand out, std::vector<Operand> in, Scalar operation,
                         int rounding = FE_TONEAREST);

/// Marks an instruction as one that only routes the bits of its first `data_inputs` inputs.
inline Instruction& routes(Instruction& instruction, Flow flow, uint8_t data_inputs) {
  instruction.flow = flow;
  instruction.data_inputs = data_inputs;
  return instruction;
}

inline U64 low_bits(unsigned count) { return count >= 64 ? ~U64{0} : (U64{1} << count) - 1; }

/// The low bits of `value` as a number of that type. An unsigned 64-bit one wraps.
inline S64 as_integer(U64 value, ptx::Type type) {
  const unsigned unused = 64 - type.bits;
  return type.is_signed() ? static_cast<S64>(value << unused) >> unused : static_cast<S64>(value << unused >> unused);
}

/// Holds any PTX integer, and the product of two.
__extension__ using Wide = __int128;

inline Wide as_wide(U64 value, ptx::Type type) {
  return type.is_signed() ? Wide{as_integer(value, type)} : Wide{value & low_bits(type.bits)};
}
inline Wide lowest(ptx::Type type) { return type.is_signed() ? -(Wide{1} << (type.bits - 1)) : 0; }
inline Wide highest(ptx::Type type) { return low_bits(type.is_signed() ? type.bits - 1 : type.bits); }
inline U64 saturated(Wide value, ptx::Type type) {
  return static_cast<U64>(value < lowest(type) ? lowest(type) : (value > highest(type) ? highest(type) : value));
}

/// The statement's operands from the second on, all of one type.
std::vector<Operand> sources(Decoder& decoder, size_t count, ptx::Type type);

}  // namespace emu
