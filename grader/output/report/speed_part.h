// The estimate's part of the report.
#pragma once

#include "grader/output/html/html.h"
#include "grader/output/speed_text.h"

namespace lab {

Html speed_html(const Speed& speed);

}  // namespace lab
