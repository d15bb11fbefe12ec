// Knows a deviation in an answer by making the same deviation.
#pragma once

#include <cmath>

#include "grader/exercise/exercise.h"
#include "rubrics/shared/filters/plane.h"

namespace lab::bones {

/// Speaks if the whole output is what `deviated` gives for the case, to within the width of the accepted range.
inline Mistake gives(std::function<filters::Plane(const Case&)> deviated, const Finding& finding) {
  return [deviated = std::move(deviated), finding](const Evidence& evidence) -> std::optional<Finding> {
    if (!evidence.output.is_float()) return std::nullopt;
    const filters::Plane values = deviated(evidence.test);
    for (size_t i = 0; i < evidence.output.size(); ++i) {
      const double width = evidence.expected.high.get(i) - evidence.expected.low.get(i);
      const bool fits = std::abs(evidence.output.get(i) - values.values[i]) <= width / 2;
      if (!fits) return std::nullopt;
    }
    return finding;
  };
}

}  // namespace lab::bones
