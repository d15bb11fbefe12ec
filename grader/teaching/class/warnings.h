// Zeros that may be the instructor's to undo: they are easy to miss among a class's marks.
#pragma once

#include <string>
#include <vector>

#include "grader/teaching/class/marks.h"

namespace lab {

/// Whole sentences, on exercises that nobody attempted and on answers that lacked a header.
std::vector<std::string> warnings_on(const Run& run, const ClassMarks& marks);

}  // namespace lab
