// An answer is handed in as one file, so a header of the student's own does not reach whoever marks it.
#pragma once

#include "grader/pipeline/grade/answer.h"

namespace lab {

/// The kind of the finding for a header that the compiler did not find.
inline constexpr const char* kMissingHeader = "missing-header";

/// Warns of each file of the student's own that the answer includes, and each header of ours that they have edited.
/// Explains a header that was not found.
void add_header_findings(const Answer& answer, std::vector<Finding>& findings);

}  // namespace lab
