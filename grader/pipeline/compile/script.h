// A Python script, made ready to run as a built program is.
#pragma once

#include <span>

#include "grader/pipeline/compile/build.h"

namespace lab {

struct ScriptRequest {
  fs::path file;
  bool own_packages = false;  ///< Whether to use the lab's, even where the active environment has some.
};

/// May install packages, and says so. Throws LabError if there is no Python that can run it.
Build prepare_script(const ScriptRequest& request, const std::optional<Gpu>& gpu);

/// The emulator speaks of CUDA C++. This puts in the names that the script's own library has for the same things.
void use_terms_of(const Source& script, std::span<Finding> findings);

}  // namespace lab
