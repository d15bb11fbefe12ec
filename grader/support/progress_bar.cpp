#include "grader/support/progress_bar.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>

#include "grader/support/environment.h"
#include "grader/support/text.h"

namespace lab {
namespace {

struct Bar {
  bool is_shown = false;
  std::string doing;
  double step_from = 0;
  double step_to = 0;
  double percent = 0;
  std::string line;
};

/// Other threads see no bar, so stages that run in them leave this one alone.
Bar& bar() {
  thread_local Bar instance;
  return instance;
}

void draw(std::string line) {
  constexpr size_t kUsualWidth = 80;
  winsize size{};
  const size_t width = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : kUsualWidth;
  // A line that wrapped could not be drawn over.
  line.resize(std::min({line.size(), line.find('\n'), width - 1}));
  if (line == bar().line) return;
  bar().line = line;
  (void)std::fputs(("\r" + printable(line) + "\x1B[K").c_str(), stderr);
}

}  // namespace

ProgressBar::ProgressBar() { bar() = {.is_shown = isatty(STDERR_FILENO) != 0 && environment_value("TERM") != "dumb"}; }

ProgressBar::~ProgressBar() {
  if (is_progress_shown()) draw("");
  bar() = {};
}

bool is_progress_shown() { return bar().is_shown; }

void begin_step(std::string_view doing, double percent_after) {
  if (!is_progress_shown()) return;
  bar().doing = doing;
  bar().step_from = bar().step_to;
  bar().step_to = percent_after;
  advance_step(0);
}

void advance_step(double share, std::string_view detail) {
  if (!is_progress_shown()) return;
  constexpr size_t kCells = 25;
  Bar& now = bar();
  now.percent = std::max(now.percent, now.step_from + std::clamp(share, 0.0, 1.0) * (now.step_to - now.step_from));
  const std::string filled(static_cast<size_t>(now.percent * kCells / 100), '#');
  draw(fmt::format("[{:.<{}}] {:3.0f}%  {}{}{}", filled, kCells, now.percent, now.doing, detail.empty() ? "" : " ",
                   detail));
}

}  // namespace lab
