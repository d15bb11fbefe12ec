// Naming the cause of a wrong output, from the output itself.
#pragma once

#include "grader/exercise/exercise.h"

namespace lab {

/// A cause is named only if it accounts for every wrong cell. Otherwise the kind is "differs", and the message says
/// where and by how much.
Finding diagnose(const Exercise& exercise, const Evidence& evidence);

/// The wrong cells that still hold their poison. Where so few do that the answer may have computed that value,
/// only those in whole rows or columns of it.
CellMask unwritten_cells(const Evidence& evidence);

}  // namespace lab
