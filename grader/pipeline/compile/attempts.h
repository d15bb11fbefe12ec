// Finding the settings that the sources need, by compiling them.
#pragma once

#include <functional>

#include "grader/pipeline/compile/build.h"

namespace lab {

/// Fills in a Build whose workspace is ready.
using Builder = std::function<void(Build&, const BuildRequest&)>;

/// Most sources compile with the plain settings, and are compiled once. The others get C++20, relocatable device code
/// and the compatibility headers. Errors are those that remain with every such setting, so they are the user's own.
Build build_as_needed(BuildRequest request, const Builder& builder);

}  // namespace lab
