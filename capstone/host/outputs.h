// The files that `lab clavicle` writes for each radiograph.
#pragma once

#include <string>
#include <vector>

#include "capstone/host/pipeline.h"

namespace lab {

/// A folder under `root` for each picture, named by its stem, and numbered where stems repeat.
/// Throws UsageError if writing there would overwrite one of the pictures.
std::vector<fs::path> output_folders(const std::vector<fs::path>& pictures, const fs::path& root);

/// So that an earlier run's results cannot pass for this one's. Other files stay.
void remove_outputs(const fs::path& folder);

/// `gpu` is its name, or empty for the emulator.
void save_outputs(const Removal& removal, const fs::path& folder, const std::string& gpu);

inline constexpr const char* kPageFile = "index.html";

}  // namespace lab
