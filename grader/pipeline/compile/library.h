// From sources to a shared library that other programs load.
#pragma once

#include "grader/pipeline/compile/build.h"

namespace lab {

/// For the request's GPU, or else for the emulator; the result is in `native` or `emulated` accordingly. It exports the
/// C functions called NAME_..., and nothing else. A first source that could end the program is refused.
Build build_library(BuildRequest request, const std::string& name);

}  // namespace lab
