// The device code of a process: its modules, and their functions and variables, each made ready at its first use.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>

#include "emulator/machine/instruction.h"
#include "emulator/memory/address_space.h"
#include "emulator/ptx/debug_info.h"
#include "emulator/report/gpu.h"

namespace emu {

struct Module;

/// One of the user's variables in -G code, or a part of threadIdx and its like. Ranges count statements, from the first
/// to one past the last.
struct Variable {
  struct Home {
    enum Kind : uint8_t { kRegister, kLocal, kParameter };
    Kind kind = kRegister;
    uint32_t from = 0;
    uint32_t to = UINT32_MAX;
    Operand value;
    uint64_t offset = 0;  ///< In the frame's local memory, or among the kernel's parameters.
  };

  std::string name;
  const ptx::DebugType* type = nullptr;
  LineId declared = kNoLine;  ///< A built-in one has none.
  bool is_parameter = false;
  uint32_t from = 0;
  uint32_t to = UINT32_MAX;
  std::vector<Home> homes;
};

/// A function, decoded. Its last instruction is its only kReturn.
struct Code {
  std::vector<Instruction> instructions;
  std::vector<Slot> constants;
  uint32_t frame_slots = 0;
  uint32_t local_bytes = 0;  ///< Rounded up, so that the next frame is aligned.
  uint32_t local_used_bytes = 0;
  std::vector<Operand> parameters;  ///< Of a device function; a struct takes several.
  std::vector<Operand> results;
  std::vector<Operand> maybe_unset;  ///< Registers that some path reads before it writes them.
  std::vector<Variable> variables;   ///< Each comes after those that it hides.
  /// Whether it is the user's, unoptimised. The optimiser and the toolkit's own code leave registers unset on purpose.
  bool is_as_written = false;
};

struct Function {
  Module* module = nullptr;
  const ptx::Function* syntax = nullptr;
  std::optional<ptx::Body> body;
  std::optional<Code> code;
  uint64_t address = 0;  ///< 0 until somebody takes it.

  const ptx::Body& parsed_body();
};

/// What a launch must know about a kernel and everything that it may call.
struct Kernel {
  Function* function = nullptr;
  std::string name;
  std::vector<size_t> parameter_offsets;
  std::vector<size_t> pointee_sizes;  ///< Likewise by parameter, where the symbol tells.
  size_t parameter_bytes = 0;
  size_t static_shared_bytes = 0;
  std::vector<bool> uses_shared_slot;
  std::string dynamic_shared_name;  ///< That of the first `extern __shared__` array.
  const ptx::DebugType* dynamic_shared_type = nullptr;
  std::vector<std::string> overlapping_arrays;  ///< Where one function uses several `extern __shared__` arrays.
  bool has_barrier = false;
  bool has_fence = false;
  bool uses_heap = false;         ///< malloc or free
  bool uses_grid_group = false;   ///< cooperative_groups::this_grid()
  bool launches_kernels = false;  ///< Or calls another function of the runtime.
};

struct SharedVariable {
  std::string name;
  size_t bytes = 0;
  size_t element_bytes = 0;  ///< 0 where unknown.
  const ptx::DebugType* type = nullptr;
};

/// Every `extern __shared__` array is this one.
inline constexpr uint32_t kDynamicSharedSlot = 1;

/// From compute 8.0 on, the driver reserves some shared memory, through which cooperative groups' large tiles talk.
inline constexpr uint32_t kReservedSharedSlot = 2;
inline constexpr std::string_view kReservedSharedRegister = "%reserved_smem_offset_1";

/// The halves of the address of a cooperative launch's workspace.
inline constexpr std::string_view kWorkspaceHighRegister = "%envreg1";
inline constexpr std::string_view kWorkspaceLowRegister = "%envreg2";

struct SourceFile {
  std::string path;
  Author author = Author::kSystem;
};

struct Module {
  std::string owned_text;
  ptx::Module syntax;
  std::unordered_map<std::string_view, Function> functions;
  std::unordered_map<std::string_view, const ptx::Variable*> variables;
  std::map<uint64_t, SourceFile> files;
  /// The first of those that the driver has loaded together, which see only each other. Null for the program's own.
  const Module* linked_with = nullptr;
  std::map<std::string, KernelResources> resources;  ///< Of such a module's kernels, for an estimate.

  std::optional<ptx::DebugInfo> debug;

  const SourceFile& file(uint64_t index);
  const ptx::DebugInfo& debug_info();
  /// Of a variable in shared, constant or global memory. Null without -G.
  const ptx::DebugType* type_of(const ptx::Variable& variable);
};

/// The types of variables that a script has told us of, by symbol.
std::map<std::string, const ptx::DebugType*, std::less<>>& described_symbols();

std::vector<size_t> parameter_offsets(const ptx::Function& kernel);

class Program {
 public:
  using Decode = Code (*)(Program&, Function&);
  Program(AddressSpace& memory, Decode decode) : memory_(memory), decode_(decode) {}

  /// `text` must outlive the program, unless it is handed over as `owned`.
  Module& add_module(std::string_view text, std::string owned = {});

  /// Looks in `module`, then among what the others make visible. Null where there is none.
  Function* find_function(Module& module, std::string_view name);
  std::pair<Module*, const ptx::Variable*> find_variable(Module& module, std::string_view name);

  const Code& code_of(Function& function);
  const Kernel& kernel_of(Function& function);

  uint64_t address_of(Function& function);
  Function* function_at(uint64_t address) const;

  /// The memory of a __device__, __constant__ or __managed__ variable.
  Region& region_of(Module& module, const ptx::Variable& variable);

  bool is_variable(const Region& region) const;

  /// Gives every variable its first value again.
  void reset_variables();

  uint32_t shared_slot_of(const ptx::Variable& variable);
  const std::vector<SharedVariable>& shared_variables() const { return shared_; }

 private:
  void initialise(Module& module, const ptx::Variable& variable, Region& region);
  uint64_t initial_value(Module& module, const ptx::Operand& element, ptx::Type type);
  void survey(Function& root, Kernel& kernel);

  AddressSpace& memory_;
  Decode decode_;
  std::deque<Module> modules_;
  std::map<const Function*, Kernel> kernels_;
  std::vector<Function*> addressed_;
  std::map<const ptx::Variable*, std::pair<Module*, Region*>> regions_;
  std::map<const ptx::Variable*, uint32_t> shared_slots_;
  std::vector<SharedVariable> shared_{{}, {}, {"the shared memory that the driver reserves", 1024}};
};

/// A literal as the bits of `type`.
uint64_t literal_bits(const ptx::Operand& literal, ptx::Type type);

}  // namespace emu
