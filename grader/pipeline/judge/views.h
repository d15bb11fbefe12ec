// Two ways of showing where an output is wrong.
#pragma once

#include "grader/exercise/exercise.h"
#include "grader/pipeline/result.h"

namespace lab {

/// Padding must stay as it was, so there the poison is expected along a whole row or column.
bool is_padding(const Array& expected, size_t cell);

/// The cells that were never written. A byte in a gap is right by chance when its expected value is the poison, and is
/// shown as part of the gap.
CellMask gaps_of(const Evidence& evidence);

/// The cells around the first wrong one, as many as fit a terminal.
CellView cell_view(const Evidence& evidence);

/// On the case's canvas: black where the output is right, blue where it was never written, and from red to yellow the
/// further off it is.
Array difference_picture(const Evidence& evidence);

/// The same for two 8-bit pictures of one shape, which may differ by a level of rounding.
Array difference_picture(const Array& reference, const Array& output);

}  // namespace lab
