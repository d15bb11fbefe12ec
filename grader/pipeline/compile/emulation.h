// How code is compiled and linked for the emulator, by the lab's own builds and by `lab nvcc` alike.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace lab {

/// The emulator has two devices, and is the one that the program was compiled for.
inline constexpr int kOlderCapability = 75;
inline constexpr int kNewerCapability = 80;

/// The device that stands for GPUs of these compute capabilities, which are in ascending order. For none, the newer.
int emulated_capability(const std::vector<int>& wanted);

/// For nvcc.
std::vector<std::string> emulator_flags(int capability);

/// With this folder among its -I folders, relocatable device code needs no device link.
void write_emulator_headers(const std::filesystem::path& folder);

/// Leaves a file alone that has these contents, so that a build tool sees no change.
void update_file(const std::filesystem::path& file, std::string_view contents);

/// Whether the PTX has a kind of instruction that came with compute 8.0. Only a compiler can say for sure.
bool may_need_newer_device(std::string_view ptx);

}  // namespace lab
