// Each hot loop is compiled twice, and the processor decides at run time which copy runs.
#pragma once

#include "emulator/common/settings.h"
#include "emulator/machine/instruction.h"

namespace emu {

template <auto Body, class Result, class... Parameters>
[[gnu::flatten]] Result run_portable(Parameters... parameters) {
  return Body(parameters...);
}

#if defined(__x86_64__)
template <auto Body, class Result, class... Parameters>
[[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,popcnt")]] Result run_with_avx2(Parameters... parameters) {
  return Body(parameters...);
}
#endif

template <auto Body, class Result, class... Parameters>
auto fastest_copy(Result (* /*signature*/)(Parameters...)) -> Result (*)(Parameters...) {
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (!settings().portable && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    return &run_with_avx2<Body, Result, Parameters...>;
  }
#endif
  return &run_portable<Body, Result, Parameters...>;
}

/// The function `Body`, compiled for the best instruction set that this processor has.
template <auto Body>
auto vectorised() {
  return fastest_copy<Body>(Body);
}

/// A table, because a shift by the lane's number would keep the portable loops from being vectorised.
inline constexpr Lanes<uint32_t> kLaneBits = [] {
  Lanes<uint32_t> bits{};
  for (unsigned lane = 0; lane < kWarpSize; ++lane) bits[lane] = 1U << lane;
  return bits;
}();

template <class Test>
Mask lanes_where(const Test& test) {
  Mask mask = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) mask |= kLaneBits[lane] & -static_cast<Mask>(test(lane));
  return mask;
}

template <class T>
void write_lanes(T* __restrict to, const T* __restrict from, Mask mask) {
  if (mask == kAllLanes) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) to[lane] = from[lane];
  } else {
    using Bits = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      const Bits chosen = -static_cast<Bits>((mask & kLaneBits[lane]) != 0);
      to[lane] =
          std::bit_cast<T>((std::bit_cast<Bits>(from[lane]) & chosen) | (std::bit_cast<Bits>(to[lane]) & ~chosen));
    }
  }
}

}  // namespace emu
