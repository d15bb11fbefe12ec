// The cases of your_best_bands. An arg-max may have several right answers, so a band is judged by its score.
#pragma once

#include "grader/exercise/exercise.h"
#include "rubrics/shared/clavicle/stages.h"

namespace lab::bones {

inline constexpr size_t kMostRays = 4096;  ///< Both of angles and of bins.

Case bands_case(std::string name, std::string_view group, const Array& sinogram, size_t min_width, size_t max_width);
std::vector<Case> bands_cases(Random& random);
inline bool is_bands_case(const Case& test) { return !test.job.parameters.empty(); }

Expected best_bands(const Case& test);
CellMask worse_bands(const Case& test, const Expected& expected, const Array& output);
std::optional<Finding> explain_bands(const Evidence& evidence);

/// The band of that row, if it is one that the case allows.
std::optional<Band> allowed_band(const Case& test, const Array& output, int row);

}  // namespace lab::bones
