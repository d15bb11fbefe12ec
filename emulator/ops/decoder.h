// Turns a function's statements into instructions. opcodes.h lists the files that know the opcodes.
#pragma once

#include <initializer_list>
#include <map>
#include <unordered_map>

#include "emulator/machine/program.h"
#include "emulator/ops/flow_graph.h"

namespace emu {

/// A statement that cannot be decoded becomes an instruction that throws Unsupported if a thread ever reaches it.
Code decode(Program& program, Function& function);

/// What a name in a function stands for.
struct Symbol {
  enum Kind : uint8_t {
    kRegisters,        ///< A register, or a device function's parameter, which is kept in a row of them.
    kKernelParameter,  ///< At `offset` among the kernel's parameters.
    kLocal,            ///< At `offset` in the frame's local memory.
    kOther,            ///< Shared, global or constant.
  };
  Kind kind = kOther;
  const ptx::Variable* variable = nullptr;
  std::vector<Operand> registers;
  uint64_t offset = 0;
  bool has_local_copy = false;  ///< A parameter whose address is taken is copied to `offset` in local memory.
};

/// An opcode's view of the function that is being decoded, at one statement. Its methods throw Unsupported.
class Decoder {
 public:
  Decoder(Program& program, Function& function);
  Code decode_all() &&;

  // The opcode. Each modifier must be claimed by one of these, or the statement is unsupported.
  std::string_view name() const { return name_; }
  std::string_view opcode() const { return statement_->opcode; }
  bool flag(std::string_view modifier);
  /// The index of whichever of `options` is there, or -1.
  int choice(std::initializer_list<std::string_view> options);
  ptx::Type type();
  /// Likewise, but it may be narrower than a byte.
  ptx::Type element_type();
  ptx::Space space();
  [[noreturn]] void reject() const;
  void require(bool condition) const;

  // The operands.
  size_t operand_count() const { return statement_->operands.size(); }
  const ptx::Operand& operand(size_t index) const;
  /// The members of a list, or the operand alone.
  std::vector<ptx::Operand> members(size_t index) const;
  Operand source(const ptx::Operand& written, ptx::Type type);
  Operand source(size_t index, ptx::Type type) { return source(operand(index), type); }
  Operand destination(std::string_view register_name, ptx::Type type);
  Operand destination(size_t index, ptx::Type type) { return destination(operand(index).name, type); }
  /// The register or symbol in an address, without its offset.
  Operand base_of(const ptx::Operand& address, ptx::Space space);
  const Symbol* find_symbol(std::string_view symbol_name);
  Function* find_function(std::string_view function_name);
  const ptx::Label& find_label(std::string_view label_name) const;

  Operand temporary(bool wide) { return new_register({wide, true}); }
  Operand constant(uint64_t value, bool wide = false);
  Operand by_lane(const Slot& values);
  Operand carry_flag();

  Instruction& emit(Handler run, std::vector<Operand> out, std::vector<Operand> in);
  /// Computes into a new temporary.
  Operand compute(Handler run, bool wide, std::vector<Operand> in);
  /// Branches to a statement; one past the last is the function's return.
  void emit_branch(size_t statement);
  /// Branches only the lanes where `predicate` holds, in a statement that has no guard of its own.
  void emit_branch_if(Operand predicate, size_t statement);
  size_t statement_count() const { return body_.statements.size(); }

 private:
  Operand new_register(VirtualRegister properties);
  std::vector<Operand> parameter_registers(const ptx::Variable& parameter);
  Symbol& declare(const ptx::Variable& variable);
  void declare_signature();
  void copy_addressed_parameters();
  uint64_t reserve_local(const ptx::Variable& variable, uint64_t bytes);
  void clear_new_parameters();
  Operand address_of(std::string_view symbol_name, uint64_t offset, bool wide, bool generic);
  void decode_statement(size_t index);
  void locate(Instruction& instruction);
  void find_variables();
  std::optional<Variable::Home> home_of(const ptx::DebugHome& home, const Variable& variable);
  uint32_t statement_at(std::string_view label, uint32_t otherwise) const;

  Program& program_;
  Function& function_;
  const ptx::Body& body_;
  Code code_;
  std::vector<VirtualRegister> registers_;
  std::map<std::pair<ptx::Scope, std::string_view>, Symbol> symbols_;
  std::map<std::pair<ptx::Scope, std::string_view>, const ptx::Variable*> numbered_;
  std::map<std::pair<ptx::Scope, std::string_view>, const ptx::Label*> labels_;
  std::map<std::pair<uint64_t, bool>, Operand> constants_;
  std::multimap<ptx::Scope, const Symbol*> uncleared_;
  std::optional<Operand> carry_;

  const ptx::Statement* statement_ = nullptr;
  size_t statement_index_ = 0;
  size_t locations_passed_ = 0;
  LineId last_user_line_ = kNoLine;  ///< Among those.
  std::string_view name_;
  std::vector<std::string_view> modifiers_;
  std::vector<std::function<void()>> after_statement_;
};

}  // namespace emu
