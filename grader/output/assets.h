// The files in assets/, as they were when the lab was built.
#pragma once

#include <string_view>

namespace lab {

extern const std::string_view kReportStyle;
extern const std::string_view kReportScript;
extern const std::string_view kPageStyle;

}  // namespace lab
