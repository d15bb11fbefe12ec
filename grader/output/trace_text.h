// A trace in the terminal.
#pragma once

#include "grader/output/style.h"
#include "grader/pipeline/explain/explain.h"

namespace lab {

/// Each line that the trace's focus ran, and its block's shared memory at each barrier. `in_one_launch` leaves out the
/// threads of other launches that have the same indices.
std::string trace_text(const LocatedTrace& located, bool in_one_launch, const Style& style);

/// How much of the run the trace holds. Empty if it holds all.
std::string length_text(const emu::Trace& trace);

}  // namespace lab
