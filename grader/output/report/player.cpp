#include "grader/output/report/player.h"

#include <algorithm>
#include <climits>

#include "grader/output/trace_text.h"
#include "grader/support/text.h"

namespace lab {
namespace {

/// From the first line that ran to the last, and then those of other files.
Html traced_lines(const std::vector<Location>& places, const std::string& file, const std::string& source) {
  Html html;
  const auto add = [&](const Location& line) {
    const auto place = std::ranges::find_if(
        places, [&](const Location& each) { return each.file == line.file && each.line == line.line; });
    html += markup(
        R"(<div class="line" data-line="{}" data-place="{}"><code>{}</code></div>)",
        {std::to_string(line.line), place == places.end() ? "" : std::to_string(place - places.begin()), line.text});
  };
  const std::vector<std::string_view> lines = split_lines(source);
  int first = INT_MAX;
  int last = 0;
  for (const Location& place : places) {
    if (place.file == file) std::tie(first, last) = std::pair(std::min(first, place.line), std::max(last, place.line));
  }
  for (int line = std::max(first - 1, 1); line <= std::min<int>(last + 1, std::ssize(lines)); ++line)
    add({file, line, std::string(lines[line - 1])});
  for (const Location& place : places) {
    if (place.file != file) add({place.file, place.line, place.text + "  // " + place.file});
  }
  return html;
}

Html output_cells(const CellView& view) {
  if (view.tables.empty()) return {};
  Html cells;
  for (size_t row = 0; row < view.wrong.size(); ++row) {
    for (size_t col = 0; col < view.wrong[row].size(); ++col)
      cells += markup("<i{}>{}</i>",
                      {view.wrong[row][col] ? markup(" class=\"bad\"") : Html(), view.tables[0].rows[row][col]});
  }
  return markup(R"(<div class="output" data-name="{}" data-columns="{}" hidden>{}</div>)",
                {view.tables[0].name, view.is_list ? "" : std::to_string(view.wrong[0].size()), cells});
}

}  // namespace

Html player_html(const LocatedTrace& located, const std::string& file, const std::string& source) {
  if (located.trace.steps.empty()) return {};
  emu::Trace shown = located.trace;
  shown.inputs.clear();
  return markup(R"(<h3>Step through it</h3>
<p><small>{}</small></p>
<div class="player" tabindex="0" role="group" aria-label="The trace"><div class="source">{}</div>{}<div class="data" hidden>{}</div></div>
)",
                {"The left and right arrow keys step. Up and down choose a thread. Home and End go to the ends. " +
                     length_text(shown),
                 traced_lines(located.places, file, source), output_cells(located.output), emu::to_json_text(shown)});
}

}  // namespace lab
