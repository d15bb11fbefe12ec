// Findings, each under the line of source that it speaks of.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "grader/output/html/html.h"
#include "grader/support/finding.h"

namespace lab {

/// `file` is what the findings call `source`, and `shown_name` what the reader does. Findings with no line there come
/// first. Lines far from any finding are folded away. `margins` stand beside the lines of those numbers.
Html findings_html(const std::vector<Finding>& findings, const std::string& file, const std::string& shown_name,
                   std::string_view source, const std::map<size_t, Html>& margins = {});

}  // namespace lab
