// An exercise's pictures, and the places where the script puts the probe, the maps and the values.
#pragma once

#include "grader/output/report/values.h"
#include "grader/pipeline/grade/report_data.h"

namespace lab {

struct Viewer {
  Html html;
  Values values;
};

/// With no output to show, it shows the input and the reference of the course's picture, if `cases` has that.
Viewer viewer_of(const Exercise& exercise, const std::vector<Case>& cases, const ReportData& report_data);

}  // namespace lab
