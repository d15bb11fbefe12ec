#include "emulator/estimate/occupancy.h"

#include <algorithm>

namespace emu {
namespace {

size_t rounded_up(size_t number, size_t step) { return std::max<size_t>((number + step - 1) / step, 1) * step; }

}  // namespace

unsigned threads_within_registers(const GpuFigures& gpu, unsigned registers) {
  // Each of the four schedulers has its own registers, and gives them to a warp's threads 8 at a time.
  return static_cast<unsigned>(gpu.capacity.registers / 4 / (kWarpSize * rounded_up(registers, 8)) * 4 * kWarpSize);
}

Occupancy occupancy_of(const GpuFigures& gpu, unsigned threads, unsigned registers, size_t shared_bytes) {
  const size_t lanes = rounded_up(threads, kWarpSize);
  const std::array<size_t, 4> by_limiter = {
      gpu.capacity.threads / lanes, gpu.capacity.blocks, threads_within_registers(gpu, registers) / lanes,
      gpu.capacity.shared_bytes / rounded_up(shared_bytes + gpu.capacity.reserved_bytes_per_block, 128)};
  const auto* const least = std::ranges::min_element(by_limiter);
  return {std::max(static_cast<unsigned>(*least), 1U), static_cast<Limiter>(least - by_limiter.begin())};
}

KernelResources resources_of(const Kernel& kernel, const EstimateRequest& request) {
  const Module& module = *kernel.function->module;
  const auto& known = module.linked_with != nullptr ? module.resources : request.kernels;
  const auto found = known.find(std::string(kernel.function->syntax->name));
  return found != known.end() ? found->second : KernelResources{};
}

}  // namespace emu
