// What the code that nvcc generates calls when a program starts.
#include <utility>

#include "emulator/common/model.h"
#include "emulator/common/names.h"
#include "emulator/ptx/fatbin.h"
#include "emulator/runtime/device.h"

using emu::Device;
using Binary = emu::Registry::Binary;

namespace {

/// The pointers through which host code reaches each __managed__ variable, until they have been set.
std::vector<void**>& unset_managed_pointers() {
  static auto& pointers = *new std::vector<void**>;
  return pointers;
}

/// One source file's device code, by device. A handle points to one of these.
using Binaries = std::vector<Binary*>;

void for_each_device(Device& gpu, void** handle, const std::function<void(emu::Registry&, Binary&)>& visit) {
  const Binaries& binaries = *reinterpret_cast<Binaries*>(handle);
  for (size_t ordinal = 0; ordinal < binaries.size(); ++ordinal) visit(gpu.registries[ordinal], *binaries[ordinal]);
}

}  // namespace

extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  auto* binaries = new Binaries;
  emu::call([&](Device& gpu) {
    for (emu::Registry& registry : gpu.registries) binaries->push_back(&registry.add_binary(wrapper));
  });
  try {
    emu::note_target_of(emu::ptx::embedded_ptx(wrapper));
  } catch (const emu::ptx::SyntaxError&) {  // NOLINT(bugprone-empty-catch): it is reported if its code is ever needed.
  }
  return reinterpret_cast<void**>(binaries);
}

void __cudaRegisterFatBinaryEnd(void** /*handle*/) { emu::has_used_runtime() = false; }
void __cudaUnregisterFatBinary(void** /*handle*/) {}

/// Stands in for the function that nvlink would generate for each object with relocatable device code.
void cudaEmulatorRegisterLinkedBinary(void (*register_contents)(void**), void* wrapper, void* /*id*/,
                                      void (* /*keep*/)(void*)) {
  register_contents(__cudaRegisterFatBinary(wrapper));
}

void __cudaRegisterFunction(void** handle, const char* host_function, char* /*device_function*/, const char* name,
                            int /*thread_limit*/, uint3* /*thread*/, uint3* /*block*/, dim3* /*block_size*/,
                            dim3* /*grid_size*/, int* /*warp_size*/) {
  emu::call([&](Device& gpu) {
    for_each_device(gpu, handle,
                    [&](emu::Registry& registry, Binary& binary) { registry.add_kernel(binary, host_function, name); });
  });
}

void __cudaRegisterVar(void** handle, char* host_variable, char* /*device_address*/, const char* name, int /*external*/,
                       size_t bytes, int /*constant*/, int /*global*/) {
  emu::call([&](Device& gpu) {
    for_each_device(gpu, handle, [&](emu::Registry& registry, Binary& binary) {
      registry.add_variable(binary, host_variable, name);
    });
    gpu.ledger.add_stand_in(reinterpret_cast<uint64_t>(host_variable), bytes, emu::plain_name(name));
  });
}

void __cudaRegisterManagedVar(void** handle, void** host_pointer, char* /*device_address*/, const char* name,
                              int /*external*/, size_t /*bytes*/, int /*constant*/, int /*global*/) {
  emu::call([&](Device& gpu) {
    for_each_device(gpu, handle, [&](emu::Registry& registry, Binary& binary) {
      registry.add_variable(binary, host_pointer, name);
    });
    unset_managed_pointers().push_back(host_pointer);
  });
}

/// Host code calls this before it first uses a __managed__ variable.
char __cudaInitModule(void** /*handle*/) {
  emu::call(
      [](Device& gpu) {
        for (void** pointer : std::exchange(unset_managed_pointers(), {})) {
          if (const emu::Region* region = gpu.registry().variable(pointer)) *pointer = region->data;
        }
      },
      emu::AfterFault::kWorks);
  return 1;
}

}  // extern "C"
