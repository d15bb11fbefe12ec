#include "emulator/checks/variables.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "emulator/checks/phrases.h"
#include "emulator/common/statements.h"

namespace emu {
namespace {

using ptx::DebugType;

constexpr size_t kLargestShown = 64;

template <class T>
T bits_of(std::span<const uint8_t> bytes) {
  T value{};
  std::memcpy(&value, bytes.data(), std::min(sizeof value, bytes.size()));
  return value;
}

std::string pointer_text(uint64_t address, const DebugType* element, AddressSpace& memory) {
  if (address == 0) return "null";
  if (window::holds(window::kShared, address)) return "an address in shared memory";
  if (window::holds(window::kLocal, address)) return "the address of a local variable";
  const Region* region = memory.nearest(address);
  if (region == nullptr) return "a host address";
  const auto unit = static_cast<int64_t>(element != nullptr ? std::max<size_t>(element->bytes, 1) : 1);
  const int64_t index = static_cast<int64_t>(address - region->address) / unit;
  const std::string name = distinct_name(*region, memory);
  return index == 0 ? name : fmt::format("{} {} {}", name, index < 0 ? '-' : '+', std::abs(index));
}

}  // namespace

std::vector<const Variable*> variables_named(const Code& code, uint32_t statement, LineId line) {
  const LineId start = statement_start(line);
  std::map<size_t, const Variable*> by_position;
  for (const Variable& variable : code.variables) {
    if (statement > variable.to || (statement + 1 < variable.from && statement_start(variable.declared) != start))
      continue;
    if (variable.declared != kNoLine && place_of(statement_start(variable.declared)).line > place_of(start).line)
      continue;
    const size_t at = position_of(variable.name, statement_text(start));
    if (at == std::string::npos) continue;
    // A Python variable that changes its type is several, of which the latest to be set counts.
    const auto set_at = [&](const Variable& each) {
      const Variable::Home* home = home_at(each, statement + 1);
      return home != nullptr ? int64_t{home->from} : -1;
    };
    const Variable*& known = by_position[at];
    if (known == nullptr || known->from != variable.from || known->to != variable.to ||
        set_at(*known) <= set_at(variable))
      known = &variable;
  }
  std::vector<const Variable*> named;
  named.reserve(by_position.size());
  for (const auto& [at, variable] : by_position) named.push_back(variable);
  return named;
}

const Variable::Home* home_at(const Variable& variable, uint32_t statement) {
  const auto home = std::find_if(variable.homes.rbegin(), variable.homes.rend(), [&](const Variable::Home& each) {
    return each.from <= statement && statement <= each.to;
  });
  return home == variable.homes.rend() ? nullptr : &*home;
}

std::vector<uint8_t> value_of(const Variable& variable, const Moment& moment, unsigned lane) {
  const DebugType& type = *variable.type;
  const Variable::Home* home = home_at(variable, moment.statement);
  if (home == nullptr || type.bytes > kLargestShown || type.kind == DebugType::kArray ||
      type.kind == DebugType::kOther || type.kind == DebugType::kReference)
    return {};
  const Warp& warp = moment.warp;
  if (home->kind == Variable::Home::kRegister) {
    const Operand value = home->value;
    const Slot* bank = value.is_register()              ? moment.frame.registers.data()
                       : value.bank == Bank::kConstants ? moment.frame.code->constants.data()
                                                        : warp.banks[static_cast<size_t>(value.bank)];
    const size_t width = value.wide ? 8 : 4;
    const auto* bytes = reinterpret_cast<const uint8_t*>(bank + value.slot) + lane * width;
    return type.bytes <= width ? std::vector(bytes, bytes + type.bytes) : std::vector<uint8_t>();
  }
  const bool is_local = home->kind == Variable::Home::kLocal;
  const Region& region = is_local ? warp.local : warp.block->grid->parameters;
  const size_t offset = home->offset + (is_local ? size_t{lane} * warp.local_stride + moment.frame.local_base : 0);
  if (offset + type.bytes > region.size || (is_local && region.defined && region.defined.get()[offset] == 0)) return {};
  return {region.data + offset, region.data + offset + type.bytes};
}

int64_t integer_of(const DebugType& type, std::span<const uint8_t> bytes) {
  const unsigned spare = type.kind == DebugType::kSigned ? 64 - 8 * std::clamp<size_t>(type.bytes, 1, 8) : 0;
  return static_cast<int64_t>(bits_of<uint64_t>(bytes) << spare) >> spare;
}

std::string value_text(const DebugType& type, std::span<const uint8_t> bytes, AddressSpace& memory) {
  switch (type.kind) {
    case DebugType::kSigned: return std::to_string(integer_of(type, bytes));
    case DebugType::kUnsigned:
      // A word with its top bit set is more often packed bytes than a number.
      return type.bytes == 4 && bits_of<int32_t>(bytes) < 0 ? fmt::format("{0} (0x{0:X})", bits_of<uint32_t>(bytes))
                                                            : std::to_string(bits_of<uint64_t>(bytes));
    case DebugType::kBool: return (bits_of<uint8_t>(bytes) & 1) != 0 ? "true" : "false";
    case DebugType::kFloat:
      return fmt::format("{:.7g}", type.bytes == sizeof(float) ? bits_of<float>(bytes) : bits_of<double>(bytes));
    case DebugType::kPointer: return pointer_text(bits_of<uint64_t>(bytes), type.element, memory);
    case DebugType::kStruct: break;
    default: return "...";
  }
  std::string text;
  for (const DebugType::Member& member : type.members) {
    if (member.offset + member.type->bytes > bytes.size()) continue;
    text += (text.empty() ? "" : ", ") + (type.members[0].name.size() > 2 ? member.name + " " : "") +
            value_text(*member.type, bytes.subspan(member.offset, member.type->bytes), memory);
  }
  return "(" + text + ")";
}

std::vector<WholeNumber> numbers_behind(const Warp& warp, const Instruction& instruction, unsigned lane) {
  constexpr size_t kMostVariables = 8;
  const Instruction* at = &instruction;
  const Frame* frame = warp.frame;
  for (; frame != nullptr && at->line == kNoLine; frame = frame->caller) at = frame->call;
  std::vector<WholeNumber> parts;
  // A helper's parameters say little without the line that called it.
  for (; frame != nullptr && parts.size() < kMostVariables; at = frame->call, frame = frame->caller) {
    std::vector<const Variable*> shown = variables_named(*frame->code, at->statement, at->line);
    const size_t on_the_line = shown.size();
    for (size_t i = 0; i < shown.size() && parts.size() < kMostVariables; ++i) {
      const Variable& variable = *shown[i];
      const std::vector<uint8_t> bytes = value_of(variable, {warp, *frame, at->statement}, lane);
      const bool is_built_in = variable.declared == kNoLine;
      if (!variable.type->is_integer() || bytes.empty() || (is_built_in && i >= on_the_line)) continue;
      if (variable.declared == at->line && variable.homes.size() == 1 &&
          variable.homes[0].kind == Variable::Home::kLocal)
        continue;
      const WholeNumber part{variable.name, value_text(*variable.type, bytes, warp.block->grid->memory),
                             integer_of(*variable.type, bytes)};
      if (std::ranges::count(parts, part) == 0) parts.push_back(part);
      if (is_built_in || variable.is_parameter) continue;
      for (const Variable* source : variables_named(*frame->code, at->statement, variable.declared)) {
        if (std::ranges::count(shown, source) == 0) shown.push_back(source);
      }
    }
  }
  return parts;
}

std::string variables_sentence(const Warp& warp, const Instruction& instruction, unsigned lane) {
  std::vector<std::string> parts;
  for (const WholeNumber& number : numbers_behind(warp, instruction, lane))
    parts.push_back(number.name + " = " + number.text);
  return parts.empty() ? "" : " There " + list_phrase(parts) + ".";
}

std::pair<const Variable*, size_t> local_variable_at(const Warp& warp, size_t offset) {
  for (const Frame* frame = warp.frame; frame != nullptr; frame = frame->caller) {
    for (const Variable& variable : frame->code->variables) {
      if (variable.homes.empty() || variable.homes[0].kind != Variable::Home::kLocal) continue;
      const size_t within = offset - frame->local_base - variable.homes[0].offset;
      if (within < variable.type->bytes) return {&variable, within};
    }
  }
  return {};
}

std::vector<const Variable*> parameters_of(Program& program, const Kernel& kernel) {
  std::vector<const Variable*> parameters;
  for (const Variable& variable : program.code_of(*kernel.function).variables) {
    if (variable.is_parameter && parameters.size() < kernel.parameter_offsets.size()) parameters.push_back(&variable);
  }
  // One without a name may be missing, and then the others cannot be placed.
  if (parameters.size() != kernel.parameter_offsets.size()) parameters.clear();
  return parameters;
}

std::vector<std::pair<const Variable*, std::span<const uint8_t>>> arguments_of(const Grid& grid) {
  std::vector<std::pair<const Variable*, std::span<const uint8_t>>> arguments;
  for (const Variable* variable : parameters_of(grid.program, grid.kernel)) {
    // A parameter that the kernel changes, or takes the address of, has moved elsewhere. Its first value has not.
    const size_t offset = grid.kernel.parameter_offsets[arguments.size()];
    arguments.emplace_back(variable, std::span(grid.parameters.data + offset,
                                               std::min(variable->type->bytes, grid.parameters.size - offset)));
  }
  return arguments;
}

void note_element_types(const Grid& grid) {
  for (const auto& [variable, bytes] : arguments_of(grid)) {
    const DebugType* element = variable->type->kind == DebugType::kPointer ? variable->type->element : nullptr;
    Region* region = element != nullptr && element->bytes != 0 ? grid.memory.find(bits_of<uint64_t>(bytes)) : nullptr;
    if (region != nullptr && region->kind != RegionKind::kVariable && region->kind != RegionKind::kConstant)
      region->type = element;
  }
}

std::string distinct_name(const Region& region, AddressSpace& memory) {
  const LineId line = region.allocated_at.line();
  size_t earlier = 0;
  for (const auto& [address, other] : memory.regions()) {
    if (line == kNoLine || !region.name.empty() || address >= region.address) break;
    earlier += other.allocated_at.line() == line ? 1 : 0;
  }
  return region_name(region, line) + (earlier == 0 ? "" : fmt::format("#{}", earlier + 1));
}

}  // namespace emu
