// Working out, from a wrong transform, which steps made it. fft2d builds on this too.
#pragma once

#include "rubrics/shared/fourier/transform.h"

namespace lab::fft {

/// One wrong step of a row's transform.
struct Deviation {
  Finding finding;
  void (*apply)(Recipe&);
};

/// The likeliest first.
const std::vector<Deviation>& row_deviations();

/// The number by which `model` must be multiplied to become `output`, if there is one.
std::optional<double> scale_between(const Signal& model, const Signal& output);

/// Whether a fitted scale is that one.
bool is_scale(double fitted, double scale);

/// What it means for a transform of `count` samples to come out `scale` times too large. Nothing where that is 1.
std::optional<Finding> wrong_scale(double scale, size_t count, bool inverse);

/// `first`, which also tells of `second` if there is one.
Finding together(Finding first, const std::optional<Finding>& second);

/// The output is the right one but for errors too small for any wrong step.
std::optional<Finding> imprecise(const Evidence& evidence);

/// Tries each deviation and each pair of deviations, at any scale.
std::optional<Finding> wrong_steps(const Evidence& evidence);

/// Only the first row was read or written, or only the first half of each.
std::optional<Finding> wrong_coverage(const Evidence& evidence);

}  // namespace lab::fft
