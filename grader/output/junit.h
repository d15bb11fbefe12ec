// Results for a CI system.
#pragma once

#include <string>

#include "grader/pipeline/result.h"

namespace lab {

/// One test case for each exercise. An answer that does not pass is a failure; one that has no mark is an error.
std::string junit_xml(const Result& result);

}  // namespace lab
