// One nvcc command for each source, and what it means when one fails.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/pipeline/compile/build.h"

namespace lab {

/// Runs a compiler or linker in the workspace. Throws LabError if it fails for a reason that no source could cause.
ProcessResult run_tool(std::vector<std::string> words, const Workspace& workspace, const ProcessLimits& limits);

/// nvcc, with the host compiler that every step shares.
std::vector<std::string> nvcc_command();

/// Whether kernels may call functions from other files, and launch kernels.
bool is_relocatable(const Workspace& workspace, const BuildRequest& request);

std::optional<Failure> reject_binary_files(const std::vector<Source>& sources);

/// The flags for the emulated device of this compute capability.
std::vector<std::string> flags_for_emulator(int capability);

enum class Product : uint8_t { kObject, kPtx };

struct Compilation {
  std::vector<std::string> files;  ///< Relative to the workspace's source folder.
  std::optional<Failure> failure;
  std::vector<Finding> warnings;
  Objection objection = Objection::kNone;
};

/// `tag` keeps the files of compilations that run side by side apart.
Compilation compile(const Workspace& workspace, const BuildRequest& request, const std::string& tag, Product product,
                    const std::vector<std::string>& flags);

}  // namespace lab
