// The limits that both emulated devices share (model.h has the others), and the emulator's own.
// docs/student/emulator.md publishes them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace emu::limit {

inline constexpr unsigned kThreadsPerBlock = 1024;
inline constexpr std::array<unsigned, 3> kBlock = {1024, 1024, 64};
inline constexpr std::array<unsigned, 3> kGrid = {0x7fffffff, 65535, 65535};
inline constexpr size_t kSharedPerBlock = size_t{48} << 10;
inline constexpr size_t kConstantBytes = size_t{64} << 10;
inline constexpr size_t kLocalPerThread = size_t{512} << 10;
inline constexpr int kNominalRegistersPerThread = 32;  ///< PTX does not say; only ptxas would know.
inline constexpr size_t kPitchAlignment = 512;
inline constexpr size_t kTexturePitchAlignment = 32;
inline constexpr size_t kDefaultPendingLaunches = 2048;

inline constexpr size_t kBufferBytes = (size_t{1} << 32) - 4096;  ///< An offset and its access's size fit 32 bits.
inline constexpr uint64_t kThreadsPerLaunch = uint64_t{1} << 34;
inline constexpr uint64_t kCheckedThreadsPerLaunch = uint64_t{1} << 28;  ///< The race check can tell no more apart.
inline constexpr size_t kRaceHistoryBytes = size_t{1280} << 20;
inline constexpr size_t kLaunchesFromOneGrid = size_t{1} << 18;
inline constexpr unsigned kCallDepth = 2048;
inline constexpr uint64_t kStepsWithoutProgress = 500'000'000;

}  // namespace emu::limit
