// The numbers behind an exercise's pictures.
#pragma once

#include "grader/output/html/html.h"
#include "grader/output/report/drawing.h"
#include "grader/pipeline/judge/judge.h"

namespace lab {

/// Twice: for the page of this grading, and in less room for later ones. Where not all cells fit, the picture is cut
/// into squares, and each keeps one cell, a wrong one if it has any.
struct Values {
  Html fresh;  ///< Empty if `kept` has every cell.
  Html kept;
};

/// `trial` need have no output, but must have its `expected`.
Values values_of(const Trial& trial, const std::vector<Surface>& surfaces);

}  // namespace lab
