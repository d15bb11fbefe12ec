// The cause of an output that is wrong only at the largest sizes of the contract.
#pragma once

#include "grader/pipeline/judge/judge.h"

namespace lab {

/// For a wrong trial of an enlarged case. Only its corners are known, so it gives the facts and seeks no pattern.
Finding wrong_at_limit(const Trial& trial);

}  // namespace lab
