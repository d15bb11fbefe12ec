// The first stage: from sources to programs for the emulator and for a GPU.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "grader/pipeline/compile/emulation.h"
#include "grader/pipeline/compile/gpu.h"
#include "grader/pipeline/compile/workspace.h"
#include "grader/support/finding.h"
#include "grader/support/process/process.h"

namespace lab {

struct BuildRequest {
  std::vector<Source> sources;
  std::vector<fs::path> include_folders;
  /// Whether #include "..." looks beside the source first, as with plain nvcc. For an answer it does not, so that a
  /// student's old copy of a header cannot take the place of the course's.
  bool own_headers_first = false;
  /// Headers that other courses' answers expect. They go before all others, if the sources do not compile without.
  fs::path compatibility_folder;
  std::vector<std::string> defines;
  std::vector<std::string> libraries;  ///< As for -l.
  std::vector<std::string> link_flags;

  /// For an answer to an exercise: the archives that call it, and the function that they call.
  std::vector<fs::path> harness;
  std::string entry_point;

  std::string standard;      ///< As for -std. Empty means C++17, or C++20 for sources that need it.
  bool relocatable = false;  ///< As for -rdc. Several CUDA files, or a launch from a kernel, turn it on too.

  bool all_cuda = false;  ///< As for -x cu.
  std::vector<std::string> compile_flags;
  bool own_flags = false;             ///< Whether some flags are the user's, so that a tool may refuse them.
  int capability = kNewerCapability;  ///< Of the emulated device.

  bool emulated = true;
  bool checked = true;    ///< Whether the emulator's executable is compiled with -G, or is itself optimised.
  bool optimised = true;  ///< Whether the emulator also needs the optimised PTX.
  std::optional<Gpu> gpu;
  ProcessLimits limits;
  bool sandboxed = false;    ///< For the compilers, and for every run of what they make.
  bool side_by_side = true;  ///< False runs one compiler at a time, which halves the memory.
};

/// What nvcc had against the sources. Other settings may satisfy it.
enum class Objection : uint8_t { kNone, kErrors, kNotRelocatable };

/// A program, or the reason why there is none.
struct Executable {
  fs::path file;
  std::optional<Failure> failure;
  std::vector<Finding> warnings;
  Objection objection = Objection::kNone;
  std::vector<std::string> arguments;  ///< Those that come before the user's.
  std::map<std::string, std::string> environment;
};

struct Build {
  std::unique_ptr<Workspace> workspace;  ///< Holds all the files below.
  Executable emulated;                   ///< Compiled with -G, so that no mistake is optimised away.
  std::vector<fs::path> optimised_ptx;   ///< What the same executable runs when speed or counters matter.
  Executable native;

  /// No GPU means the emulator.
  [[nodiscard]] const Executable& executable_for(const std::optional<Gpu>& gpu) const {
    return gpu ? native : emulated;
  }
};

/// Compiles what was asked for side by side. Throws LabError if the compiler itself is out of order.
Build build(BuildRequest request);

}  // namespace lab
