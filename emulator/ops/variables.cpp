// The part of Decoder that finds the user's variables, and the rows of their arrays, in -G code.
#include <algorithm>

#include "emulator/common/statements.h"
#include "emulator/ops/decoder.h"

namespace emu {
namespace {

void add_built_ins(std::vector<Variable>& variables) {
  static const auto& type = *new ptx::DebugType{ptx::DebugType::kUnsigned, sizeof(uint32_t)};
  for (const auto& [name, first] :
       {std::pair<std::string, Operand>("threadIdx.", {special::kThreadIndex, Bank::kThread}),
        {"blockIdx.", {special::kBlockIndex, Bank::kBlock}},
        {"blockDim.", {special::kBlockSize, Bank::kBlock}},
        {"gridDim.", {special::kGridSize, Bank::kBlock}}}) {
    for (uint32_t axis = 0; axis < 3; ++axis)
      variables.push_back(
          {.name = name + "xyz"[axis], .type = &type, .homes = {{.value = {first.slot + axis, first.bank}}}});
  }
}

/// nvcc adds one scaled index to a shared array's address for each dimension.
void find_rows(Code& code) {
  std::unordered_map<uint32_t, const Instruction*> writers;
  const auto writer = [&](Operand operand, std::string_view opcode) -> const Instruction* {
    const auto found = operand.is_register() ? writers.find(operand.slot) : writers.end();
    return found != writers.end() && found->second->opcode.starts_with(opcode) ? found->second : nullptr;
  };
  const auto scale_of = [&](Operand operand) -> uint32_t {
    const Instruction* shift = writer(operand, "shl.b64");
    const Instruction* scaling = shift != nullptr ? shift : writer(operand, "mul.lo.s64");
    if (scaling == nullptr || scaling->in[1].bank != Bank::kConstants) return 0;
    const uint32_t factor = code.constants[scaling->in[1].slot].lanes[0];
    return shift != nullptr ? 1U << factor % 32 : factor;
  };
  for (Instruction& instruction : code.instructions) {
    if (instruction.flow == Flow::kLoads || instruction.flow == Flow::kStores) {
      Operand address = instruction.in[0];
      for (int sums = 0; sums < 4 && writer(address, "add.s64") != nullptr; ++sums) {
        const Instruction& sum = *writer(address, "add.s64");
        if (instruction.row_bytes == 0 && scale_of(sum.in[1]) > instruction.memory.bytes()) {
          instruction.row = address;
          instruction.row_bytes = scale_of(sum.in[1]);
        }
        address = sum.in[0];
      }
      if (writer(address, "cvta.shared") == nullptr) instruction.row_bytes = 0;
    }
    for (const Operand out : instruction.out) writers[out.slot] = &instruction;
  }
}

/// For `r1 = c ? r0 + 1 : r0`, nvcc copies r0 into a register that both branches write, and then says that r0 lives
/// there. Such a register is the variable's own only if the source assigns to the variable between its writes.
bool is_anothers(const Code& code, const Variable& variable, const Variable::Home& home) {
  const auto writes = [&](const Instruction& each) { return std::ranges::count(each.out, home.value) != 0; };
  if (home.kind != Variable::Home::kRegister || std::ranges::count_if(code.instructions, writes) < 2 ||
      is_python(place_of(variable.declared)))
    return false;
  const auto last = std::find_if(code.instructions.rbegin(), code.instructions.rend(), writes).base();
  return std::none_of(std::ranges::find_if(code.instructions, writes), last, [&](const Instruction& each) {
    return each.line != kNoLine && assigns(statement_start(each.line), variable.name);
  });
}

}  // namespace

uint32_t Decoder::statement_at(std::string_view label, uint32_t otherwise) const {
  const auto found = labels_.find({0, label});
  return found == labels_.end() ? otherwise : static_cast<uint32_t>(found->second->statement);
}

std::optional<Variable::Home> Decoder::home_of(const ptx::DebugHome& home, const Variable& variable) {
  const auto found = symbols_.find({0, home.symbol});
  if (found == symbols_.end()) return std::nullopt;
  const Symbol& symbol = found->second;
  Variable::Home place{.from = statement_at(home.range.from, 0),
                       .to = statement_at(home.range.to, UINT32_MAX),
                       .offset = symbol.offset + home.offset};
  if (symbol.kind == Symbol::kKernelParameter || symbol.kind == Symbol::kLocal) {
    place.kind = symbol.kind == Symbol::kLocal ? Variable::Home::kLocal : Variable::Home::kParameter;
    return place;
  }
  if (symbol.kind != Symbol::kRegisters || symbol.registers.size() != 1 || variable.type->bytes > sizeof(uint64_t))
    return std::nullopt;
  place.value = symbol.registers[0];
  // A variable that never changes has one home for its whole scope, even before it has been given its value.
  const auto first_write = std::ranges::find_if(code_.instructions, [&](const Instruction& instruction) {
    return std::ranges::count(instruction.out, place.value) != 0;
  });
  if (first_write != code_.instructions.end() && place.from == variable.from)
    place.from = std::max(place.from, first_write->statement + 1);
  return place;
}

void Decoder::find_variables() {
  Module& module = *function_.module;
  find_rows(code_);
  add_built_ins(code_.variables);
  for (const ptx::Label& label : body_.labels) {
    const auto found = module.debug_info().functions.find(label.name);
    if (found == module.debug_info().functions.end()) continue;
    for (const ptx::DebugVariable& known : found->second) {
      const SourceFile& file = module.file(known.file);
      if (file.author != Author::kUser) continue;
      // Numba's structs are its own descriptions of arrays.
      if (known.type->kind == ptx::DebugType::kStruct && is_python({file.path, static_cast<int>(known.line)})) continue;
      Variable variable{known.name,
                        known.type,
                        line_id({file.path, static_cast<int>(known.line)}),
                        known.is_parameter,
                        statement_at(known.scope.from, 0),
                        statement_at(known.scope.to, UINT32_MAX)};
      for (const ptx::DebugHome& home : known.homes) {
        std::optional<Variable::Home> place = home_of(home, variable);
        if (!place) continue;
        if (!variable.homes.empty() && is_anothers(code_, variable, *place))
          *place = {variable.homes.back().kind, place->from, place->to, variable.homes.back().value,
                    variable.homes.back().offset};
        variable.homes.push_back(*place);
      }
      // -G code uses no register twice, so a variable that has only one stays there.
      const auto is_in_first = [&](const Variable::Home& home) {
        return home.kind == Variable::Home::kRegister && home.value == variable.homes[0].value;
      };
      if (!variable.homes.empty() && std::ranges::all_of(variable.homes, is_in_first))
        variable.homes[0].to = UINT32_MAX;
      code_.variables.push_back(std::move(variable));
    }
  }
}

}  // namespace emu
