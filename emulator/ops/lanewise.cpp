#include "emulator/ops/lanewise.h"

namespace emu {
namespace {

void run_scalar(Warp& warp, const Instruction& instruction, Mask mask) {
  const int rounding = static_cast<int>(instruction.immediate);
  if (rounding != FE_TONEAREST) std::fesetround(rounding);
  for_each_lane(mask, [&](unsigned lane) {
    Inputs inputs{};
    for (size_t i = 0; i < instruction.in.size(); ++i) inputs[i] = warp.get(instruction.in[i], lane);
    warp.set(instruction.out[0], lane, instruction.scalar(inputs));
  });
  if (rounding != FE_TONEAREST) std::fesetround(FE_TONEAREST);
}

}  // namespace

Instruction& emit_scalar(Decoder& decoder, Operand out, std::vector<Operand> in, Scalar operation, int rounding) {
  Instruction& instruction = decoder.emit(run_scalar, {out}, std::move(in));
  instruction.scalar = std::move(operation);
  instruction.immediate = rounding;
  return instruction;
}

std::vector<Operand> sources(Decoder& decoder, size_t count, ptx::Type type) {
  std::vector<Operand> operands;
  for (size_t i = 1; i <= count; ++i) operands.push_back(decoder.source(i, type));
  return operands;
}

}  // namespace emu
