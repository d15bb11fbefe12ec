// A bar on standard error, for commands that keep their user waiting. It is drawn only on a terminal.
#pragma once

#include <string_view>

namespace lab {

/// The bar shows while one of these lives, and is wiped when it dies. The functions below do nothing without one, so
/// the stages need not know who is watching. For one thread only.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();
};

bool is_progress_shown();

/// Starts the step that takes the bar on to `percent_after`.
void begin_step(std::string_view doing, double percent_after);

/// How much of the current step is done, from 0 to 1. The bar never goes back.
void advance_step(double share, std::string_view detail = "");

}  // namespace lab
