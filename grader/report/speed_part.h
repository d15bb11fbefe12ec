// The estimate's part of the report.
#pragma once

#include "grader/page/html.h"
#include "grader/result/speed.h"

namespace lab {

Html speed_html(const Speed& speed);

}  // namespace lab
