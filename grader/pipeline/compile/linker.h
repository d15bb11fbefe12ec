// Linking with the host compiler, against the emulator or against NVIDIA's runtime.
#pragma once

#include "grader/pipeline/compile/build.h"
#include "grader/pipeline/compile/compiler.h"

namespace lab {

/// The first line of the first source that holds `word` outside a comment, for what the linker cannot place.
Location first_mention(const Workspace& workspace, std::string_view word);

/// Each passes on the compilation's failure, if it has one.
Executable link_emulated(const Workspace& workspace, BuildRequest request, const Compilation& objects);
Executable link_native(const Workspace& workspace, const BuildRequest& request, const Compilation& objects);

}  // namespace lab
