#include "emulator/machine/program.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "emulator/common/names.h"
#include "emulator/common/settings.h"
#include "emulator/common/unsupported.h"
#include "emulator/machine/device_runtime.h"
#include "emulator/ptx/parser.h"

namespace emu {
namespace {

/// Member function pointers keep a flag in the lowest bit.
constexpr uint64_t kFunctionSpacing = 16;

template <class Visit>
void for_each_name(const std::vector<ptx::Operand>& operands, const Visit& visit) {
  for (const ptx::Operand& operand : operands) {
    const bool is_telling = operand.name == kReservedSharedRegister || operand.name == kWorkspaceHighRegister;
    if (!operand.name.empty() && (!operand.name.starts_with('%') || is_telling)) visit(operand.name);
    for_each_name(operand.items, visit);
  }
}

}  // namespace

const ptx::Body& Function::parsed_body() {
  if (!body) body = ptx::parse_body(syntax->body);
  return *body;
}

const SourceFile& Module::file(uint64_t index) {
  const auto [entry, is_new] = files.try_emplace(index);
  if (const auto path = syntax.files.find(index); is_new && path != syntax.files.end()) {
    entry->second = {path->second, author_of(path->second)};
  }
  return entry->second;
}

const ptx::DebugInfo& Module::debug_info() {
  if (!debug) debug = ptx::read_debug_info(syntax);
  return *debug;
}

std::map<std::string, const ptx::DebugType*, std::less<>>& described_symbols() {
  static auto& types = *new std::map<std::string, const ptx::DebugType*, std::less<>>;
  return types;
}

const ptx::DebugType* Module::type_of(const ptx::Variable& variable) {
  if (const auto told = described_symbols().find(variable.name); told != described_symbols().end()) return told->second;
  const auto found = debug_info().symbols.find(variable.name);
  return found == debug_info().symbols.end() ? nullptr : found->second;
}

std::vector<size_t> parameter_offsets(const ptx::Function& kernel) {
  std::vector<size_t> offsets;
  size_t end = 0;
  for (const ptx::Variable& parameter : kernel.parameters) {
    offsets.push_back((end + parameter.alignment - 1) / parameter.alignment * parameter.alignment);
    end = offsets.back() + parameter.bytes;
  }
  return offsets;
}

uint64_t literal_bits(const ptx::Operand& literal, ptx::Type type) {
  if (type.kind == ptx::Type::kPredicate) return literal.value != 0 ? 1 : 0;
  if (type.kind != ptx::Type::kFloat || type.bits == 16) return literal.value;
  if (literal.kind == (type.is_wide() ? ptx::Operand::kFloat64 : ptx::Operand::kFloat32)) return literal.value;
  auto value = static_cast<double>(static_cast<int64_t>(literal.value));
  if (literal.kind == ptx::Operand::kFloat32) value = std::bit_cast<float>(static_cast<uint32_t>(literal.value));
  if (literal.kind == ptx::Operand::kFloat64) value = std::bit_cast<double>(literal.value);
  return type.is_wide() ? std::bit_cast<uint64_t>(value) : std::bit_cast<uint32_t>(static_cast<float>(value));
}

Module& Program::add_module(std::string_view text, std::string owned) {
  Module& module = modules_.emplace_back();
  module.owned_text = std::move(owned);
  module.syntax = ptx::parse_module(text.empty() ? module.owned_text : text);
  for (const ptx::Function& function : module.syntax.functions) module.functions[function.name] = {&module, &function};
  for (const ptx::Variable& variable : module.syntax.variables) {
    if (!variable.external || variable.space == ptx::Space::kShared) module.variables[variable.name] = &variable;
  }
  return module;
}

Function* Program::find_function(Module& module, std::string_view name) {
  if (const auto own = module.functions.find(name); own != module.functions.end()) return &own->second;
  for (Module& other : modules_) {
    if (other.linked_with != module.linked_with) continue;
    const auto found = other.functions.find(name);
    if (found != other.functions.end() && found->second.syntax->visible) return &found->second;
  }
  return nullptr;
}

std::pair<Module*, const ptx::Variable*> Program::find_variable(Module& module, std::string_view name) {
  const auto own = module.variables.find(name);
  if (own != module.variables.end() && !own->second->visible) return {&module, own->second};
  // Where several modules define a visible variable, as with templates, all of them use the first.
  for (Module& other : modules_) {
    if (other.linked_with != module.linked_with) continue;
    const auto found = other.variables.find(name);
    if (found != other.variables.end() && found->second->visible) return {&other, found->second};
  }
  return {};
}

const Code& Program::code_of(Function& function) {
  if (function.code) return *function.code;
  function.code = decode_(*this, function);
  // The race check lets such accesses pass, so only another thread's turn between two of them can show a lost update.
  for (Instruction& instruction : function.code->instructions) {
    const bool is_shared_read =
        (instruction.memory.is_volatile || instruction.memory.is_atomic) && instruction.flow != Flow::kStores;
    if (is_shared_read && instruction.control == Control::kNone && settings().order == Order::kShuffled)
      instruction.control = Control::kYield;
  }
  return *function.code;
}

const Kernel& Program::kernel_of(Function& function) {
  if (const auto known = kernels_.find(&function); known != kernels_.end()) return known->second;
  Kernel kernel{&function, plain_name(function.syntax->name), parameter_offsets(*function.syntax),
                pointee_sizes(function.syntax->name)};
  if (!kernel.parameter_offsets.empty()) {
    kernel.parameter_bytes = kernel.parameter_offsets.back() + function.syntax->parameters.back().bytes;
  }
  survey(function, kernel);
  return kernels_[&function] = std::move(kernel);
}

void Program::survey(Function& root, Kernel& kernel) {
  std::set<const void*> seen = {&root};
  std::vector<Function*> unvisited = {&root};
  kernel.uses_shared_slot.resize(window::kSharedSlots);
  kernel.uses_shared_slot[kDynamicSharedSlot] = true;
  std::set<std::string> external_arrays;
  const auto use_shared = [&](Module& module, const ptx::Variable& variable) {
    const uint32_t slot = shared_slot_of(variable);
    // An array of bytes is the usual way to cut the memory into parts.
    const ptx::DebugType* type = module.type_of(variable);
    if (variable.external && type != nullptr && type->element != nullptr && type->element->bytes > 1)
      external_arrays.insert(plain_name(variable.name));
    if (!variable.external) {
      shared_[slot].type = type;
    } else if (kernel.dynamic_shared_name.empty()) {
      kernel.dynamic_shared_name = plain_name(variable.name);
      kernel.dynamic_shared_type = type;
    }
    if (!kernel.uses_shared_slot[slot]) kernel.static_shared_bytes += variable.bytes;
    kernel.uses_shared_slot[slot] = true;
  };
  const std::function<void(Module&, std::string_view)> mention = [&](Module& module, std::string_view name) {
    if (name == kReservedSharedRegister) kernel.uses_shared_slot[kReservedSharedSlot] = true;
    kernel.uses_heap |= name == "malloc" || name == "free";
    kernel.uses_grid_group |= name == kWorkspaceHighRegister;
    kernel.launches_kernels |= name.starts_with(kDeviceRuntimePrefix);
    if (Function* callee = find_function(module, name)) {
      // A kernel that this one launches has shared memory of its own.
      if (!callee->syntax->is_kernel && seen.insert(callee).second) unvisited.push_back(callee);
    } else if (const auto found = find_variable(module, name); found.second && seen.insert(found.second).second) {
      if (found.second->space == ptx::Space::kShared) use_shared(*found.first, *found.second);
      for_each_name(found.second->initialiser, [&](std::string_view inner) { mention(*found.first, inner); });
    }
  };
  while (!unvisited.empty()) {
    Function& function = *unvisited.back();
    unvisited.pop_back();
    for (const ptx::Variable& variable : function.parsed_body().variables) {
      if (variable.space == ptx::Space::kShared) use_shared(*function.module, variable);
    }
    for (const ptx::Statement& statement : function.parsed_body().statements) {
      kernel.has_fence |= statement.opcode.starts_with("membar") || statement.opcode.starts_with("fence");
      kernel.has_barrier |= statement.opcode.starts_with("bar");
      for_each_name(statement.operands, [&](std::string_view name) { mention(*function.module, name); });
    }
    if (external_arrays.size() > 1) kernel.overlapping_arrays.assign(external_arrays.begin(), external_arrays.end());
    external_arrays.clear();
  }
}

uint64_t Program::address_of(Function& function) {
  if (function.address == 0) {
    function.address = window::kFunctions + kFunctionSpacing * addressed_.size();
    addressed_.push_back(&function);
  }
  return function.address;
}

Function* Program::function_at(uint64_t address) const {
  const uint64_t index = (address - window::kFunctions) / kFunctionSpacing;
  return index < addressed_.size() && addressed_[index]->address == address ? addressed_[index] : nullptr;
}

Region& Program::region_of(Module& module, const ptx::Variable& variable) {
  if (const auto known = regions_.find(&variable); known != regions_.end()) return *known->second.second;
  RegionKind kind = variable.space == ptx::Space::kConstant ? RegionKind::kConstant : RegionKind::kVariable;
  Region** shared = nullptr;
  if (variable.managed) {
    kind = RegionKind::kManaged;
    const auto position = std::ranges::find(modules_, &module, [](const Module& each) { return &each; });
    shared = &memory_.managed_variables[{position - modules_.begin(), std::string(variable.name)}];
    if (*shared != nullptr) return *(regions_[&variable] = {&module, *shared}).second;
  }
  Region* region = memory_.allocate(kind, variable.bytes);
  if (region == nullptr) throw Unsupported("__device__ variables that do not fit in the emulated device's memory");
  if (shared != nullptr) *shared = region;
  region->name = plain_name(variable.name);
  region->type = module.type_of(variable);
  regions_[&variable] = {&module, region};
  initialise(module, variable, *region);
  return *region;
}

bool Program::is_variable(const Region& region) const {
  return std::ranges::any_of(regions_, [&](const auto& entry) { return entry.second.second == &region; });
}

void Program::reset_variables() {
  for (const auto& [variable, home] : regions_) {
    std::memset(home.second->data, 0, home.second->size);
    initialise(*home.first, *variable, *home.second);
  }
}

void Program::initialise(Module& module, const ptx::Variable& variable, Region& region) {
  mark_defined(region, 0, region.size);
  uint8_t* next = region.data;
  for (const ptx::Operand& element : variable.initialiser) {
    const uint64_t value = initial_value(module, element, variable.type);
    std::memcpy(next, &value, variable.type.bytes());
    next += variable.type.bytes();
  }
}

uint64_t Program::initial_value(Module& module, const ptx::Operand& element, ptx::Type type) {
  if (element.kind != ptx::Operand::kName) return literal_bits(element, type);
  uint64_t address = element.value;
  if (Function* function = find_function(module, element.name)) {
    address += address_of(*function);
  } else if (const auto [home, variable] = find_variable(module, element.name); variable != nullptr) {
    address += region_of(*home, *variable).address;
  } else {
    return 0;  // A table of virtual functions may name one that is never defined, because it is never called.
  }
  return element.byte_mask == 0 ? address : (address & element.byte_mask) >> std::countr_zero(element.byte_mask);
}

uint32_t Program::shared_slot_of(const ptx::Variable& variable) {
  if (variable.external) return kDynamicSharedSlot;
  const auto [entry, is_new] = shared_slots_.emplace(&variable, static_cast<uint32_t>(shared_.size()));
  if (entry->second >= window::kSharedSlots) throw Unsupported("more than 4093 __shared__ variables");
  // PTX keeps only the alignment, and -G code takes a float2 a half at a time. 16 says less: people ask for that on
  // arrays of floats, to load them four at once.
  const size_t element_bytes = variable.alignment == 8 ? 8 : 0;
  if (is_new) shared_.push_back({plain_name(variable.name), variable.bytes, element_bytes});
  return entry->second;
}

}  // namespace emu
