// What a course's own compile line means for a build of ours.
#pragma once

#include "grader/pipeline/compile/build.h"
#include "grader/pipeline/compile/nvcc_line.h"

namespace lab {

/// All but -I, -D and -l, which the request has already. Throws UsageError for an option that makes no program.
void apply_nvcc_flags(const std::vector<NvccArgument>& flags, BuildRequest& request);

}  // namespace lab
