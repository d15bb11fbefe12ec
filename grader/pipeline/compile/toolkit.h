// A folder that looks like a CUDA toolkit to make and CMake, but whose nvcc is `lab nvcc` and whose libraries are ours.
#pragma once

#include <filesystem>

namespace lab {

struct EmulatedToolkit {
  std::filesystem::path root;

  [[nodiscard]] std::filesystem::path libraries() const { return root / "lib64"; }
  /// Those that go before NVIDIA's.
  [[nodiscard]] std::filesystem::path own_headers() const { return root / "emulator"; }
};

/// It is kept in the user's cache, because it holds the lab's own paths, and an installed lab may be moved.
/// Several processes may call this at once.
EmulatedToolkit prepare_toolkit();

}  // namespace lab
