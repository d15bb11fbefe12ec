// A sweep as bars, in the terminal and in SVG: a line for each block, and a panel for each figure.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "grader/speed/svg.h"
#include "grader/speed/sweep.h"
#include "grader/support/text.h"

namespace lab {
namespace {

struct Bar {
  double share = 0;  ///< Of the panel's width.
  std::string label;
};

struct Panel {
  std::string title;
  std::vector<Bar> bars;  ///< For each block.
};

/// One-thread blocks can take hundreds of times the best, which would flatten every other bar. So these are logarithms.
Panel time_panel(const Sweep& sweep, bool is_estimated) {
  const auto time_of = [&](const SweptBlock& swept) {
    return is_estimated ? swept.estimated_us.value_or(0) : swept.time.value_or(TimeSummary()).median_us;
  };
  double least = INFINITY;
  double most = 0;
  for (const SweptBlock& swept : sweep.blocks) {
    if (time_of(swept) > 0) least = std::min(least, time_of(swept));
    most = std::max(most, time_of(swept));
  }
  Panel panel{is_estimated ? "estimated us (log scale)" : "microseconds (log scale)"};
  for (const SweptBlock& swept : sweep.blocks) {
    Bar& bar = panel.bars.emplace_back();
    const double us = time_of(swept);
    if (us > 0) bar = {std::log(2 * us / least) / std::log(2 * most / least), fmt::format("{:.1f}", us)};
  }
  return panel;
}

Panel counter_panel(const Sweep& sweep, size_t index) {
  const SweepCounter& counter = kSweepCounters.at(index);
  double most = counter.unit == "%" ? 100 : 1;
  for (const SweptBlock& swept : sweep.blocks) most = std::max(most, swept.counters ? swept.counters->at(index) : 0);
  Panel panel{std::string(counter.title)};
  for (const SweptBlock& swept : sweep.blocks) {
    const double value = swept.counters ? swept.counters->at(index) : 0;
    panel.bars.push_back({value / most, fmt::format("{:.{}f}{}", value, counter.decimals, counter.unit)});
  }
  return panel;
}

std::vector<Panel> panels_of(const Sweep& sweep) {
  std::vector<Panel> panels;
  if (!sweep.timed_on.empty()) panels.push_back(time_panel(sweep, false));
  if (!sweep.estimated_on.empty()) panels.push_back(time_panel(sweep, true));
  for (size_t i = 0; i < kSweepCounters.size(); ++i) panels.push_back(counter_panel(sweep, i));
  return panels;
}

std::string method_of(const Sweep& sweep) {
  std::string text;
  if (!sweep.timed_on.empty()) text += fmt::format("Timed on {}: {}. ", sweep.device, sweep.timed_on);
  if (!sweep.estimated_on.empty()) text += fmt::format("Estimated for an {}. ", sweep.estimated_on);
  return text + "Counted by the emulator on " + sweep.counted_on + ".";
}

std::string subject_of(const Sweep& sweep) { return sweep.constant.empty() ? "block" : sweep.constant; }

std::string remark_on(const SweptBlock& swept) {
  return swept.status == "pass" ? swept.reason : fmt::format("{}: {}", swept.status, swept.reason);
}

}  // namespace

std::string sweep_text(const Sweep& sweep) {
  constexpr double kBarWidth = 15;
  std::string text = fmt::format("{}  {}\n", sweep.exercise, sweep.file);
  const auto add_line = [&](const std::string& line) { text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n'; };
  if (!sweep.blocks.empty()) {
    const std::vector<Panel> panels = panels_of(sweep);
    std::string heading = fmt::format("\n  {:<12}", subject_of(sweep));
    for (const Panel& panel : panels) heading += fmt::format("{:<26}", panel.title);
    add_line(method_of(sweep));
    add_line(heading);
    for (size_t i = 0; i < sweep.blocks.size(); ++i) {
      const SweptBlock& swept = sweep.blocks[i];
      std::string line = fmt::format("{} {:<12}", swept.is_own ? '*' : ' ', swept.name());
      for (const Panel& panel : swept.status == "pass" ? panels : std::vector<Panel>()) {
        const Bar& bar = panel.bars[i];
        line += fmt::format("{:>7} {:<18}", bar.label, std::string(std::lround(kBarWidth * bar.share), '#'));
      }
      add_line(line + remark_on(swept));
    }
    add_line("\n* The file's own " + subject_of(sweep) + ". Shorter bars are better.");
    if (!sweep.estimated_on.empty())
      add_line("Estimates that are within 30% of each other may be in either order on a GPU.");
  }
  if (!sweep.problem.empty()) add_line(sweep.problem);
  return printable(text);
}

std::string sweep_svg(const Sweep& sweep) {
  constexpr double kFirstPanel = 150;
  constexpr double kPanelWidth = 250;
  constexpr double kBarWidth = 180;
  constexpr double kFirstLine = 114;
  constexpr double kLine = 24;
  const std::vector<Panel> panels = panels_of(sweep);
  const auto left_of = [&](size_t panel) { return kFirstPanel + kPanelWidth * static_cast<double>(panel); };
  std::string shapes = svg::text({24, 54}, method_of(sweep) + " Shorter is better.", {.colour = svg::kGrey});
  for (size_t panel = 0; panel < panels.size(); ++panel) {
    shapes += svg::text({left_of(panel), kFirstLine - kLine}, panels[panel].title);
  }
  double y = kFirstLine;
  for (size_t i = 0; i < sweep.blocks.size(); ++i, y += kLine) {
    const SweptBlock& swept = sweep.blocks[i];
    shapes += svg::text({kFirstPanel - 12, y}, (swept.is_own ? "its own, " : "") + swept.name(), {"end"});
    if (swept.status != "pass") {
      shapes += svg::text({kFirstPanel, y}, remark_on(swept).substr(0, 110), {.colour = svg::kRed});
      continue;
    }
    for (size_t panel = 0; panel < panels.size(); ++panel) {
      const Bar& bar = panels[panel].bars[i];
      const double width = 1 + kBarWidth * bar.share;
      shapes += svg::box({left_of(panel), y - 13}, {width, 16}, swept.is_own ? svg::kOrange : svg::kBlue) +
                svg::text({left_of(panel) + width + 6, y}, bar.label, {.size = 12});
    }
  }
  return svg::card(
      {left_of(panels.size()), y},
      fmt::format("What {}{} costs in {}", sweep.constant.empty() ? "the " : "", subject_of(sweep), sweep.exercise),
      shapes);
}

}  // namespace lab
