// Statements: their opcodes, guards and lines. Names and operands are in operands.cpp.
#include "emulator/ops/decoder.h"

#include <algorithm>

#include "emulator/common/unsupported.h"
#include "emulator/machine/warp.h"
#include "emulator/ops/opcodes.h"

namespace emu {
namespace {

void refuse(Warp& warp, const Instruction& instruction, Mask /*mask*/) {
  throw Unsupported(std::string(instruction.feature), warp.line(instruction));
}

/// Instructions outlive the exception that names their feature.
std::string_view lasting(const char* text) {
  static auto& texts = *new std::deque<std::string>;
  return texts.emplace_back(text);
}

}  // namespace

Code decode(Program& program, Function& function) { return Decoder(program, function).decode_all(); }

Decoder::Decoder(Program& program, Function& function)
    : program_(program), function_(function), body_(function.parsed_body()) {}

Code Decoder::decode_all() && {
  static const auto& prologue = *new ptx::Statement;
  statement_ = &prologue;
  declare_signature();
  for (const ptx::Variable& variable : body_.variables) {
    if (variable.numbered != 0) {
      numbered_[{variable.scope, variable.name}] = &variable;
    } else {
      declare(variable);
    }
  }
  for (const ptx::Label& label : body_.labels) labels_[{label.scope, label.name}] = &label;
  copy_addressed_parameters();
  clear_new_parameters();

  std::vector<uint32_t> starts;
  for (size_t index = 0; index < body_.statements.size(); ++index) {
    starts.push_back(static_cast<uint32_t>(code_.instructions.size()));
    decode_statement(index);
  }
  starts.push_back(static_cast<uint32_t>(code_.instructions.size()));
  statement_index_ = body_.statements.size();
  Instruction& last = emit(nullptr, {}, code_.results);
  last.control = Control::kReturn;
  last.counted = true;
  locate(last);

  for (Instruction& instruction : code_.instructions) {
    if (instruction.control == Control::kBranch) instruction.target = starts[instruction.target];
    code_.is_as_written |= instruction.line != kNoLine && function_.module->syntax.is_debug;
  }
  if (code_.is_as_written) find_variables();
  constexpr uint32_t kFrameAlignment = 32;
  code_.local_bytes = (code_.local_bytes + kFrameAlignment - 1) / kFrameAlignment * kFrameAlignment;
  finish_code(code_, registers_, !function_.module->syntax.is_debug);
  return std::move(code_);
}

void Decoder::decode_statement(size_t index) {
  statement_index_ = index;
  statement_ = &body_.statements[index];
  modifiers_.clear();
  after_statement_.clear();
  std::string_view rest = statement_->opcode;
  for (size_t dot = rest.rfind('.'); dot != std::string_view::npos; dot = rest.rfind('.')) {
    modifiers_.insert(modifiers_.begin(), rest.substr(dot + 1));
    rest = rest.substr(0, dot);
  }
  name_ = rest;
  clear_new_parameters();

  const size_t first = code_.instructions.size();
  std::optional<Operand> guard;
  try {
    if (statement_->guard) guard = source({.kind = ptx::Operand::kName, .name = statement_->guard->name}, kPredicate);
    decode_opcode(*this);
    require(modifiers_.empty());
    // A closing copy may be dropped, so the step before it stands for the statement.
    if (const size_t count = code_.instructions.size() - first; count != 0) {
      code_.instructions[first + count - (count > 1 && code_.instructions.back().is_plain_copy ? 2 : 1)].counted = true;
    }
    for (const auto& finish : after_statement_) finish();
  } catch (const Unsupported& unsupported) {
    code_.instructions.resize(first);
    emit(refuse, {}, {}).feature = lasting(unsupported.what());
  }
  for (size_t i = first; i < code_.instructions.size(); ++i) {
    Instruction& instruction = code_.instructions[i];
    instruction.opcode = statement_->opcode;
    locate(instruction);
    if (!guard) continue;
    instruction.guarded = true;
    instruction.guard = *guard;
    instruction.guard_negated = statement_->guard->negated;
  }
}

void Decoder::locate(Instruction& instruction) {
  instruction.statement = static_cast<uint32_t>(statement_index_);
  constexpr uint64_t kMixer = 0x9e3779b97f4a7c15;
  for (std::optional<size_t> at = statement_->location; at; at = body_.locations[*at].inlined_at) {
    const ptx::Location& location = body_.locations[*at];
    for (const uint64_t part : {location.file, location.line, location.column}) {
      instruction.position = (instruction.position + part) * kMixer;
    }
    if (instruction.line != kNoLine) continue;
    const SourceFile& file = function_.module->file(location.file);
    instruction.in_library |= file.author == Author::kLibrary;
    if (file.author == Author::kUser) instruction.line = line_id({file.path, static_cast<int>(location.line)});
  }
  for (; statement_->location && locations_passed_ <= *statement_->location; ++locations_passed_) {
    const ptx::Location& location = body_.locations[locations_passed_];
    const SourceFile& file = function_.module->file(location.file);
    if (file.author == Author::kUser) last_user_line_ = line_id({file.path, static_cast<int>(location.line)});
  }
  instruction.nearest_line = instruction.line != kNoLine ? instruction.line : last_user_line_;
}

bool Decoder::flag(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

int Decoder::choice(std::initializer_list<std::string_view> options) {
  for (const auto* option = options.begin(); option != options.end(); ++option) {
    if (flag(*option)) return static_cast<int>(option - options.begin());
  }
  return -1;
}

ptx::Type Decoder::type() {
  const ptx::Type named = element_type();
  require(named.bytes() != 0);
  return named;
}

ptx::Type Decoder::element_type() {
  for (const std::string_view modifier : modifiers_) {
    if (const auto named = ptx::type_named(modifier); named && flag(modifier)) return *named;
  }
  reject();
}

ptx::Space Decoder::space() {
  for (const std::string_view modifier : modifiers_) {
    if (const auto named = ptx::space_named(modifier); named && flag(modifier)) return *named;
  }
  return ptx::Space::kGeneric;
}

void Decoder::reject() const { throw Unsupported("the PTX instruction " + std::string(statement_->opcode)); }

void Decoder::require(bool condition) const {
  if (!condition) reject();
}

Instruction& Decoder::emit(Handler run, std::vector<Operand> out, std::vector<Operand> in) {
  return code_.instructions.emplace_back(Instruction{.run = run, .in = std::move(in), .out = std::move(out)});
}

Operand Decoder::compute(Handler run, bool wide, std::vector<Operand> in) {
  return emit(run, {temporary(wide)}, std::move(in)).out[0];
}

void Decoder::emit_branch(size_t statement) {
  // Unoptimised PTX ends every basic block with a branch, mostly to the next statement.
  if (statement == statement_index_ + 1) return;
  Instruction& branch = emit(nullptr, {}, {});
  branch.control = Control::kBranch;
  branch.target = static_cast<uint32_t>(statement);
}

void Decoder::emit_branch_if(Operand predicate, size_t statement) {
  require(!statement_->guard);
  code_.instructions.push_back(
      {.control = Control::kBranch, .guarded = true, .guard = predicate, .target = static_cast<uint32_t>(statement)});
}

}  // namespace emu
