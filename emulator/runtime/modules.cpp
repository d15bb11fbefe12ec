// Device code that a program loads while it runs, through our driver API.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "emulator/checks/phrases.h"
#include "emulator/checks/variables.h"
#include "emulator/common/names.h"
#include "emulator/common/settings.h"
#include "emulator/common/tools.h"
#include "emulator/common/unsupported.h"
#include "emulator/include/driver_support.h"
#include "emulator/ptx/fatbin.h"
#include "emulator/runtime/allocation.h"

namespace emu {
namespace {

using ptx::DebugType;

constexpr std::string_view kVersion = "\n.version ";

/// Each text has one .version line, before all but comments.
std::vector<std::string> texts_in(std::string image) {
  image.insert(0, 1, '\n');
  std::vector<std::string> texts;
  for (size_t at = image.find(kVersion); at != std::string::npos;) {
    const size_t next = image.find(kVersion, at + 1);
    texts.push_back(image.substr(at, next - at));
    at = next;
  }
  return texts;
}

/// The text may come from a newer compiler than the lab's, and every ptxas that the lab accepts reads version 8.0.
std::map<std::string, KernelResources> assemble(std::string text, const EstimateRequest& request) {
  text.replace(0, text.find('\n', 1), std::string(kVersion) + "8.0");
  const std::string file = fmt::format("{}.{}.ptx", settings().report_file, getpid());
  std::ofstream(file) << text;
  std::vector<std::string> command = request.assembler;
  command.insert(command.end(), {file, "-o", file + ".cubin"});
  auto kernels = parse_resources(output_of(command, STDERR_FILENO));
  if (!kernels.empty()) return kernels;
  command.emplace_back("-rdc=true");  // Its kernels may call functions of another text.
  return parse_resources(output_of(command, STDERR_FILENO));
}

/// The one kind of number that all of a type is made of, or null.
const DebugType* number_in(const DebugType* type) {
  if (type == nullptr || type->is_integer() || type->kind == DebugType::kFloat) return type;
  if (type->kind == DebugType::kArray) return number_in(type->element);
  // Types such as __half keep their bits in an integer of this name.
  if (type->members.size() == 1 && type->members.front().name == "__x") return nullptr;
  const DebugType* first = type->members.empty() ? nullptr : number_in(type->members.front().type);
  const auto is_same = [&](const DebugType::Member& member) { return number_in(member.type) == first; };
  return std::ranges::all_of(type->members, is_same) ? first : nullptr;
}

}  // namespace
}  // namespace emu

using namespace emu;

extern "C" {

cudaError_t cudaEmulatorLoadModule(void** module, const char* ptx) {
  return answer(module, [&](Device& gpu) {
    Module* first = nullptr;
    for (const std::string& text : texts_in(ptx)) {
      Module& added = gpu.registry().program().add_module({}, text);
      if (first == nullptr) first = &added;
      added.linked_with = first;
      if (settings().estimate) added.resources = assemble(text, *settings().estimate);
    }
    require(first != nullptr, cudaErrorInvalidKernelImage);
    return first;
  });
}

cudaError_t cudaEmulatorUnpackFatbin(const char** ptx, size_t* bytes, const void* image) {
  return call([&](Device&) {
    try {
      const std::string_view text = ptx::embedded_ptx(image);
      std::tie(*ptx, *bytes) = std::pair(text.data(), text.size());
    } catch (const ptx::SyntaxError&) {
      throw Unsupported(
          "a module that holds no plain PTX, such as a cubin. Load what `nvcc -ptx -G` makes of its source");
    }
  });
}

cudaError_t cudaEmulatorFindKernel(const void** function, void* module, const char* name) {
  return answer(function, [&](Device& gpu) {
    Module& own = *static_cast<Module*>(module);
    Function* found = gpu.registry().program().find_function(own, name);
    if (found != nullptr && found->syntax->is_kernel) return gpu.registry().add_kernel(*found);
    report_at_call("bad-call", Severity::kWarning, [&](LineId) -> Explanation {
      std::vector<std::string> kernels;
      for (const ptx::Function& each : own.syntax.functions) {
        if (each.is_kernel) kernels.emplace_back(each.name);
      }
      const bool is_mangled = std::ranges::count(kernels, name, plain_name) != 0;
      return {fmt::format("The module has no kernel named {}. It has {}.", name,
                          kernels.empty() ? "none" : list_phrase(kernels)),
              is_mangled ? R"(C++ adds the parameters' types to a name. Declare the kernel extern "C".)" : ""};
    });
    throw CallFailed{cudaErrorSymbolNotFound};
  });
}

cudaError_t cudaEmulatorFindVariable(void** address, size_t* bytes, void* module, const char* name) {
  return call([&](Device& gpu) {
    Program& program = gpu.registry().program();
    const auto [home, variable] = program.find_variable(*static_cast<Module*>(module), name);
    require(variable != nullptr && variable->space != ptx::Space::kShared, cudaErrorSymbolNotFound);
    const Region& region = program.region_of(*home, *variable);
    if (address != nullptr) *address = pointer_to(region.address);
    if (bytes != nullptr) *bytes = region.size;
  });
}

cudaError_t cudaEmulatorGetParameter(EmulatorParameter* parameter, const void* function, size_t index) {
  return answer(parameter, [&](Device& gpu) {
    const Registry::KernelEntry* entry = gpu.registry().kernel(function);
    require(entry != nullptr && index < entry->kernel->parameter_offsets.size());
    const Kernel& kernel = *entry->kernel;
    EmulatorParameter found{kernel.parameter_offsets[index], kernel.function->syntax->parameters[index].bytes, ""};
    const std::vector<const Variable*> variables = parameters_of(gpu.registry().program(), kernel);
    if (variables.empty()) return found;
    const DebugType* type = variables[index]->type;
    found.name = variables[index]->name.c_str();
    found.is_pointer = type->kind == DebugType::kPointer;
    if (found.is_pointer) type = type->element;
    if (type == nullptr) return found;
    const DebugType* number = number_in(type);
    found.kind = number == nullptr                    ? 'V'
                 : number->kind == DebugType::kFloat  ? 'f'
                 : number->kind == DebugType::kSigned ? 'i'
                                                      : 'u';
    found.number_bytes = number != nullptr ? number->bytes : 0;
    found.element_bytes = type->bytes;
    return found;
  });
}

}  // extern "C"
