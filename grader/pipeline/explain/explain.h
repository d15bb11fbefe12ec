// Runs a case once more, with a trace, to tell how one element of the output got its value.
#pragma once

#include "grader/pipeline/grade/answer.h"

namespace lab {

/// A trace, with what it takes to show it.
struct LocatedTrace {
  emu::Trace trace;  ///< Its places are replaced by those below, and its story too.
  std::vector<Location> places;
  std::vector<StoryLine> story;
  CellView output;  ///< Of a small case: the whole of it, in one table.
};

LocatedTrace locate_trace(emu::Trace trace, const Workspace& workspace);

/// The lines that led a thread to a bad address. The story is empty for other faults, and for a large case.
LocatedTrace explain_fault(const Answer& answer, const Build& build, const Trial& trial,
                           const emu::TraceRequest& request);

/// `trial` has an output. The story is empty if the element has another value when it is traced.
LocatedTrace explain_element(const Answer& answer, const Build& build, const Trial& trial, size_t cell,
                             emu::TraceRequest request);

}  // namespace lab
