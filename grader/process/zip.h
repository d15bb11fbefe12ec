// Writing zip files.
#pragma once

#include "grader/base/files.h"

namespace lab {

/// Packs all that `folder` holds, with the files' modes, and replaces `zip` in one step. Throws LabError.
void write_zip(const fs::path& folder, const fs::path& zip);

}  // namespace lab
