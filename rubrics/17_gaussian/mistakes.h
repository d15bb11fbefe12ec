// Working out, from a wrongly blurred picture, which weights and which passes made it.
#pragma once

#include "grader/exercise/exercise.h"

namespace lab::filters {

struct Blur {
  double sigma = 0;
  int radius = 0;
};

inline Blur blur_of(const Case& test) {
  return {test.job.parameters.at(0), static_cast<int>(test.job.parameters.at(1))};
}

std::optional<Finding> wrong_blur(const Evidence& evidence);

}  // namespace lab::filters
