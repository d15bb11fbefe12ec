#include "grader/pipeline/execute/ptx.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdint>

#include "grader/support/text.h"

namespace lab {
namespace {

/// Addresses are scaled by the sizes of types, which are nearly always powers of two.
bool has_weight(std::string_view operands) {
  const size_t first = operands.find(", ");
  const size_t second = operands.find(", ", first + 1);
  if (first == std::string_view::npos || second == std::string_view::npos) return false;
  uint64_t factor = 1;
  std::from_chars(operands.data() + second + 2, operands.data() + operands.size(), factor);
  return !std::has_single_bit(factor);
}

bool is_arithmetic(std::string_view line) {
  line = trimmed(line);
  const std::string_view instruction = line.substr(0, line.find_first_of(" \t"));
  const std::string_view opcode = instruction.substr(0, instruction.find('.'));
  if (opcode == "dp2a" || opcode == "dp4a") return true;
  const bool multiplies = opcode == "mul" || opcode == "mad" || opcode == "fma";
  if (contains(instruction, ".f")) return multiplies || opcode == "add" || opcode == "sub" || opcode == "div";
  return multiplies && has_weight(line);
}

}  // namespace

bool does_arithmetic(std::string_view ptx) {
  const std::vector<std::string_view> lines = split_lines(ptx);
  return std::any_of(lines.begin(), lines.end(), is_arithmetic);
}

}  // namespace lab
