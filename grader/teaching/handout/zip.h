// Writing zip files.
#pragma once

#include "grader/support/files.h"
#include "grader/teaching/handout/bundle.h"

namespace lab {

/// Replaces `zip` in one step. Throws LabError.
void write_zip(const Bundle& bundle, const fs::path& zip);

}  // namespace lab
