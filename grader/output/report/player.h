// A trace that the reader steps through. assets/player.js brings it to life.
#pragma once

#include "grader/output/html/html.h"
#include "grader/pipeline/explain/explain.h"

namespace lab {

/// `source` is the text of the file `file`. Nothing if the trace has no steps.
Html player_html(const LocatedTrace& located, const std::string& file, const std::string& source);

}  // namespace lab
