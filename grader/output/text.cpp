#include "grader/output/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "grader/support/text.h"

namespace lab {
namespace {

constexpr size_t kLongestQuote = 200;

std::string clipped(std::string_view line) {
  return printable(line.substr(0, kLongestQuote)) + (line.size() > kLongestQuote ? " ..." : "");
}

std::string excerpt(const Location& location, size_t digits, const Style& style) {
  if (location.text.empty()) return "";
  return fmt::format("    {} {}\n", style.paint(fmt::format("{:{}} |", location.line, digits), Ink::kFaint),
                     clipped(location.text));
}

std::string place_text(const Location& location, const Style& style) {
  return style.paint(fmt::format("{}:{}", location.file, location.line), Ink::kBold);
}

std::string finding_text(const Finding& finding, const Style& style) {
  const bool is_error = finding.severity == Severity::kError;
  const Location& here = finding.location;
  const Location& other = finding.other;
  const bool labelled = is_error || contains(finding.kind, "warning");
  std::string text = "  ";
  if (!here.file.empty()) text += place_text(here, style) + "  ";
  text += style.paint((labelled ? "" : "warning: ") + finding.kind, is_error ? Ink::kRed : Ink::kYellow) + "\n";

  const bool has_other = !other.file.empty() && other != here;
  const bool other_is_above = has_other && other.file == here.file && other.line < here.line;
  const size_t digits = std::to_string(std::max(here.line, other.line)).size();
  if (other_is_above) text += excerpt(other, digits, style);
  text += excerpt(here, digits, style);
  if (has_other && other.file != here.file) text += fmt::format("  {}\n", place_text(other, style));
  if (has_other && !other_is_above) text += excerpt(other, digits, style);
  return text + style.paragraph(finding.message, 2) + style.paragraph(finding.advice, 2);
}

std::string cells_text(const CellView& view, const Style& style) {
  size_t cell_width = std::to_string(view.first_col + view.wrong.front().size()).size();
  size_t name_width = 0;
  for (const CellTable& table : view.tables) {
    name_width = std::max(name_width, table.name.size());
    for (const auto& row : table.rows) {
      for (const std::string& cell : row) cell_width = std::max(cell_width, cell.size());
    }
  }
  const auto heading = [&](std::string_view name, const std::string& label) {
    return fmt::format("    {:{}} {}", name, name_width, style.paint(fmt::format("{:>9}", label), Ink::kFaint));
  };

  std::string text = heading("", view.is_list ? "index" : "column");
  for (size_t col = 0; col < view.wrong.front().size(); ++col) {
    text += style.paint(fmt::format(" {:>{}} ", view.first_col + col, cell_width), Ink::kFaint);
  }
  text += "\n";
  for (const CellTable& table : view.tables) {
    for (size_t row = 0; row < table.rows.size(); ++row) {
      text += heading(row == 0 ? table.name : "", view.is_list ? "" : fmt::format("row {}", view.first_row + row));
      for (size_t col = 0; col < table.rows[row].size(); ++col) {
        const std::string cell = fmt::format(" {:>{}}", table.rows[row][col], cell_width);
        text += &table == &view.tables.back() && view.wrong[row][col] ? style.paint(cell + "*", Ink::kRed) : cell + " ";
      }
      text += "\n";
    }
  }
  return text;
}

std::string failure_text(const FailingCase& failure, const Style& style) {
  std::string text;
  if (failure.cells) {
    text += fmt::format("\n  The smallest case that fails: {}. A * marks what is wrong.\n", failure.description);
    text += cells_text(*failure.cells, style);
  }
  if (!failure.story.empty()) text += "\n" + story_text(failure.story, style);
  if (!failure.replay.empty()) text += fmt::format("\n  Replay it: {}\n", printable(failure.replay));
  return text;
}

/// The start and the end: a message before an exit comes last.
std::string printed_text(const std::string& printed, const Style& style) {
  constexpr size_t kEach = 10;
  const std::vector<std::string_view> lines = split_lines(printed);
  if (lines.empty()) return "";
  std::string text = "\n  Your program printed:\n";
  for (size_t i = 0; i < lines.size(); ++i) {
    if (i < kEach || i + kEach >= lines.size()) {
      text += fmt::format("    {} {}\n", style.paint(">", Ink::kFaint), clipped(lines[i]));
    } else if (i == kEach) {
      text += fmt::format("    ({} left out. --format json has more, under \"printed\".)\n",
                          counted(lines.size() - 2 * kEach, "line"));
    }
  }
  return text;
}

std::string efficiency_text(const EfficiencyMark& mark) {
  return fmt::format("  {0}: {1:.1f}{2} (limit {3:g}{2})  {4}/{5}\n", mark.name, mark.value, mark.unit, mark.limit,
                     marks_text(mark.score), marks_text(mark.max_score));
}

std::string heading_text(const ExerciseResult& result, const Style& style) {
  std::string verdict(name_of(result.verdict));
  std::transform(verdict.begin(), verdict.end(), verdict.begin(), [](unsigned char c) { return std::toupper(c); });
  std::string text = style.paint(result.name, Ink::kBold) + "  " + style.paint(verdict, ink_of(result.verdict));
  if (!result.context.empty()) text += " on " + result.context;
  if (result.max_score > 0) {
    text += is_marked(result.verdict) ? fmt::format("  {}/{}", marks_text(result.score), marks_text(result.max_score))
                                      : "  no mark";
  }
  return text + "  " + style.paint("(" + result.source + ")", Ink::kFaint) + "\n";
}

}  // namespace

std::string story_text(const std::vector<StoryLine>& story, const Style& style) {
  std::string text;
  for (const StoryLine& line : story) {
    if (line.location.file.empty()) {
      text += style.paragraph(line.text, 2);
    } else {
      text += excerpt({"", line.location.line, std::string(trimmed(line.location.text))}, 3, style) +
              style.paragraph(line.text, 12);
    }
  }
  return text;
}

std::string findings_text(const std::vector<Finding>& findings, const Style& style, size_t most) {
  std::vector<std::string> parts;
  for (size_t i = 0; i < std::min(most, findings.size()); ++i) parts.push_back(finding_text(findings[i], style));
  if (findings.size() > most) {
    parts.push_back(fmt::format("  And {} more. Fix those above first.\n", findings.size() - most));
  }
  return joined(parts, "\n");
}

std::string exercise_text(const ExerciseResult& result, const Style& style) {
  constexpr size_t kMostFindings = 3;
  std::string text = heading_text(result, style);
  for (const EfficiencyMark& mark : result.efficiency) text += efficiency_text(mark);
  if (result.speed && !result.efficiency.empty()) text += style.paragraph(goal_text(*result.speed), 2);
  if (!result.efficiency.empty() && !result.findings.empty()) text += "\n";
  text += findings_text(result.findings, style, kMostFindings);
  text += printed_text(result.printed, style);
  if (result.smallest_failure) text += failure_text(*result.smallest_failure, style);
  return text;
}

std::string summary_text(const Result& result) {
  size_t passed = 0;
  size_t unmarked = 0;
  double score = 0;
  double max_score = 0;
  for (const ExerciseResult& exercise : result.exercises) {
    passed += exercise.verdict == Verdict::kPass ? 1 : 0;
    unmarked += is_marked(exercise.verdict) ? 0 : 1;
    score += exercise.score;
    max_score += is_marked(exercise.verdict) ? exercise.max_score : 0;
  }
  std::string text = fmt::format("{} of {} passed", passed, result.exercises.size());
  if (max_score > 0) text += fmt::format(", {}/{} marks", marks_text(score), marks_text(max_score));
  if (unmarked > 0) text += fmt::format(", {} without a mark", unmarked);
  return fmt::format("{}, on the {}, with seed {}.\n", text, result.gpu.empty() ? "emulator" : result.gpu, result.seed);
}

}  // namespace lab
