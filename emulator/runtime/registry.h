#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "emulator/machine/program.h"

namespace emu {

/// Ties the host's stand-ins for kernels and variables to the device code, which is parsed when it is first needed.
class Registry {
 public:
  /// The device code of one source file.
  struct Binary {
    const void* wrapper = nullptr;
    std::vector<std::string> kernel_names;
    Module* module = nullptr;
  };

  struct KernelEntry {
    Binary* binary = nullptr;
    std::string name;
    const Kernel* kernel = nullptr;
    std::optional<size_t> dynamic_shared_limit;  ///< From cudaFuncSetAttribute.
  };

  explicit Registry(AddressSpace& memory);

  Binary& add_binary(const void* wrapper) { return binaries_.emplace_back(Binary{wrapper}); }
  void add_kernel(Binary& binary, const void* host_function, const std::string& name);
  /// For one that has no stand-in. Returns what serves as that.
  const void* add_kernel(Function& function);
  void add_variable(Binary& binary, const void* host_variable, const std::string& name);

  /// Null where nothing was registered at that address.
  KernelEntry* kernel(const void* host_function);
  /// Null unless the host has used this kernel.
  const KernelEntry* entry_for(const Kernel& kernel) const;
  Region* variable(const void* host_variable);

  Program& program() { return program_; }

 private:
  void load();
  Module* take_replacement(const Binary& binary);

  Program program_;
  std::deque<Binary> binaries_;
  std::map<const void*, KernelEntry> kernels_;
  std::map<const void*, std::pair<Binary*, std::string>> variables_;
  std::optional<std::vector<Module*>> replacements_;
};

}  // namespace emu
