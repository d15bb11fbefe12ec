// The values of the user's variables in a running kernel, and how they are written out.
#pragma once

#include <span>

#include "emulator/machine/warp.h"

namespace emu {

/// A frame, just before one of its statements.
struct Moment {
  const Warp& warp;
  const Frame& frame;
  uint32_t statement = 0;
};

/// The variables that are in scope at a statement, and that the text of `line` names, in that text's order.
std::vector<const Variable*> variables_named(const Code& code, uint32_t statement, LineId line);

/// Null where the variable has none at that statement.
const Variable::Home* home_at(const Variable& variable, uint32_t statement);

/// Empty where it has no value yet, or is too large to show.
std::vector<uint8_t> value_of(const Variable& variable, const Moment& moment, unsigned lane);

/// "12", "0.5", "(255, 0, 0, 255)" or "d_in + 3".
std::string value_text(const ptx::DebugType& type, std::span<const uint8_t> bytes, AddressSpace& memory);
int64_t integer_of(const ptx::DebugType& type, std::span<const uint8_t> bytes);

struct WholeNumber {
  std::string name;
  std::string text;
  int64_t value = 0;

  bool operator==(const WholeNumber&) const = default;
};

/// Those on the user's line that is running, and those that they were computed from. Empty without -G.
std::vector<WholeNumber> numbers_behind(const Warp& warp, const Instruction& instruction, unsigned lane);

/// " There row = 313 and numCols = 557.", of the same.
std::string variables_sentence(const Warp& warp, const Instruction& instruction, unsigned lane);

/// The variable that holds this byte of the lane's stack, and the offset within it. Null where none is known.
std::pair<const Variable*, size_t> local_variable_at(const Warp& warp, size_t offset);

/// Empty without -G.
std::vector<const Variable*> parameters_of(Program& program, const Kernel& kernel);

/// A launch's parameters with their values. Empty without -G.
std::vector<std::pair<const Variable*, std::span<const uint8_t>>> arguments_of(const Grid& grid);

/// As region_name, but the second allocation of one line is "totals#2".
std::string distinct_name(const Region& region, AddressSpace& memory);

/// Gives the allocations that a kernel's parameters point to the type of their elements.
void note_element_types(const Grid& grid);

}  // namespace emu
