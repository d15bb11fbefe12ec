#include "grader/output/style.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "grader/support/environment.h"
#include "grader/support/text.h"

namespace lab {

std::string Style::paint(std::string_view text, Ink ink) const {
  return colour ? fmt::format("\x1B[{}m{}\x1B[0m", static_cast<int>(ink), printable(text)) : printable(text);
}

std::string Style::paragraph(std::string_view text, size_t indent) const {
  const std::string safe = printable(text);
  const size_t room = width - indent;
  std::string lines;
  for (std::string_view rest : split_lines(safe)) {
    while (!rest.empty()) {
      size_t end = rest.size() <= room ? rest.size() : rest.rfind(' ', room);
      if (end == std::string_view::npos) end = std::min(rest.find(' '), rest.size());
      lines.append(indent, ' ').append(rest.substr(0, end)).append("\n");
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
  }
  return lines;
}

Style style_for(int descriptor) {
  constexpr size_t kNarrowest = 40;
  Style style;
  // Under --slurm we write to a file, which is passed on to a terminal of this width.
  winsize size{.ws_col = static_cast<uint16_t>(std::atoi(environment_value("LAB_JOB_COLUMNS").c_str()))};
  if (size.ws_col == 0) {
    if (isatty(descriptor) == 0) return style;
    ioctl(descriptor, TIOCGWINSZ, &size);
  }
  if (size.ws_col > 0) style.width = std::clamp<size_t>(size.ws_col, kNarrowest, style.width);
  style.colour = environment_value("NO_COLOR").empty() && environment_value("TERM") != "dumb";
  style.true_colour = environment_value("COLORTERM") == "truecolor" || environment_value("COLORTERM") == "24bit";
  return style;
}

Ink ink_of(Verdict verdict) {
  if (verdict == Verdict::kPass) return Ink::kGreen;
  return verdict == Verdict::kTodo || !is_marked(verdict) ? Ink::kYellow : Ink::kRed;
}

}  // namespace lab
