// A sweep as bars, in the terminal and in SVG: a line for each block, and a panel for each figure.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "grader/base/text.h"
#include "grader/bench/svg.h"
#include "grader/bench/sweep.h"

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
Panel time_panel(const Sweep& sweep) {
  double least = INFINITY;
  double most = 0;
  for (const SweptBlock& swept : sweep.blocks) {
    if (!swept.time) continue;
    least = std::min(least, swept.time->median_us);
    most = std::max(most, swept.time->median_us);
  }
  Panel panel{"microseconds (log scale)"};
  for (const SweptBlock& swept : sweep.blocks) {
    Bar& bar = panel.bars.emplace_back();
    if (!swept.time) continue;
    const double us = swept.time->median_us;
    bar = {std::log(2 * us / least) / std::log(2 * most / least), fmt::format("{:.1f}", us)};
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
  if (!sweep.timed_on.empty()) panels.push_back(time_panel(sweep));
  for (size_t i = 0; i < kSweepCounters.size(); ++i) panels.push_back(counter_panel(sweep, i));
  return panels;
}

std::string method_of(const Sweep& sweep) {
  const std::string counting = "Counted by the emulator on " + sweep.counted_on + ".";
  return sweep.timed_on.empty() ? counting : fmt::format("Timed on {}: {}. {}", sweep.device, sweep.timed_on, counting);
}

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
    std::string heading = fmt::format("\n  {:<12}", "block");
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
    add_line("\n* The file's own block. Shorter bars are better.");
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
  return svg::card({left_of(panels.size()), y}, "What the block costs in " + sweep.exercise, shapes);
}

}  // namespace lab
