// From the logs of nvcc, the host compiler and the linker to findings at the user's lines.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "grader/pipeline/compile/workspace.h"
#include "grader/support/finding.h"

namespace lab {

/// Errors first, then warnings. One that arose inside a library's template is placed at the user's line that led there.
std::vector<Finding> compiler_findings(std::string_view log, const Workspace& workspace);

struct LinkProblem {
  std::string symbol;
  bool is_missing = true;  ///< Else it is defined twice.
  std::string file;        ///< As the linker names it.
  int line = 0;
};

std::vector<LinkProblem> link_problems(std::string_view log);

}  // namespace lab
