#include "emulator/runtime/registry.h"

#include <algorithm>
#include <fstream>
#include <set>
#include <sstream>

#include "emulator/common/names.h"
#include "emulator/common/settings.h"
#include "emulator/common/unsupported.h"
#include "emulator/ops/decoder.h"
#include "emulator/ptx/fatbin.h"

namespace emu {
namespace {

/// nvcc puts an id of the compilation into the names of things with internal linkage, so two builds of one source may
/// differ in that, and even in its length. Demangling drops it from an unnamed namespace.
std::string without_hashes(std::string_view symbol) {
  constexpr size_t kHashDigits = 8;
  std::string name = demangled(symbol);
  for (size_t at = name.find("_INTERNAL_"); at != std::string::npos; at = name.find("_INTERNAL_", at))
    name.erase(at, name.find("::", at) - at);
  for (size_t at = name.find('_'); at != std::string::npos; at = name.find('_', at + 1)) {
    if (std::min(name.find_first_not_of("0123456789abcdef", at + 1), name.size()) > at + kHashDigits)
      name.replace(at + 1, kHashDigits, kHashDigits, '0');
  }
  return name;
}

template <class Named>
std::string_view name_in(const Named& things, const std::string& registered) {
  if (things.contains(registered)) return registered;
  const std::string wanted = without_hashes(registered);
  const auto found =
      std::ranges::find_if(things, [&](const auto& thing) { return without_hashes(thing.first) == wanted; });
  return found != things.end() ? found->first : std::string_view(registered);
}

std::string contents_of(const std::string& file) {
  std::ostringstream text;
  if (!(text << std::ifstream(file).rdbuf())) throw Unsupported("the PTX in " + file + ", which is missing or empty");
  return text.str();
}

}  // namespace

Registry::Registry(AddressSpace& memory) : program_(memory, decode) {}

void Registry::add_kernel(Binary& binary, const void* host_function, const std::string& name) {
  binary.kernel_names.push_back(name);
  kernels_.try_emplace(host_function, KernelEntry{&binary, name});
}

const void* Registry::add_kernel(Function& function) {
  kernels_.try_emplace(&function, KernelEntry{.kernel = &program_.kernel_of(function)});
  return &function;
}

void Registry::add_variable(Binary& binary, const void* host_variable, const std::string& name) {
  variables_.try_emplace(host_variable, &binary, name);
}

/// A replacement belongs to the binary that has the same kernels.
Module* Registry::take_replacement(const Binary& binary) {
  std::set<std::string> wanted;
  for (const std::string& name : binary.kernel_names) wanted.insert(without_hashes(name));
  const auto found = std::ranges::find_if(*replacements_, [&](const Module* module) {
    std::set<std::string> offered;
    for (const ptx::Function& function : module->syntax.functions) {
      if (function.is_kernel) offered.insert(without_hashes(function.name));
    }
    return offered == wanted;
  });
  if (found == replacements_->end() || wanted.empty()) return nullptr;
  Module* module = *found;
  replacements_->erase(found);
  return module;
}

void Registry::load() {
  if (!replacements_) {
    replacements_.emplace();
    for (const std::string& file : settings().ptx_files)
      replacements_->push_back(&program_.add_module({}, contents_of(file)));
  }
  for (Binary& binary : binaries_) {
    if (binary.module == nullptr) binary.module = take_replacement(binary);
    if (binary.module == nullptr) binary.module = &program_.add_module(ptx::embedded_ptx(binary.wrapper));
  }
}

Registry::KernelEntry* Registry::kernel(const void* host_function) {
  const auto found = kernels_.find(host_function);
  if (found == kernels_.end()) return nullptr;
  KernelEntry& entry = found->second;
  if (entry.kernel == nullptr) {
    load();
    Function* function =
        program_.find_function(*entry.binary->module, name_in(entry.binary->module->functions, entry.name));
    if (function == nullptr) throw Unsupported("the kernel " + entry.name + ", which is not in the program's PTX");
    entry.kernel = &program_.kernel_of(*function);
  }
  return &entry;
}

const Registry::KernelEntry* Registry::entry_for(const Kernel& kernel) const {
  const auto found = std::ranges::find(kernels_, &kernel, [](const auto& entry) { return entry.second.kernel; });
  return found != kernels_.end() ? &found->second : nullptr;
}

Region* Registry::variable(const void* host_variable) {
  const auto found = variables_.find(host_variable);
  if (found == variables_.end()) return nullptr;
  load();
  const auto& [binary, name] = found->second;
  auto definition = program_.find_variable(*binary->module, name_in(binary->module->variables, name));
  if (definition.second == nullptr) {
    // The optimiser drops a static variable that no kernel uses.
    definition = program_.find_variable(program_.add_module(ptx::embedded_ptx(binary->wrapper)), name);
  }
  return definition.second != nullptr ? &program_.region_of(*definition.first, *definition.second) : nullptr;
}

}  // namespace emu
