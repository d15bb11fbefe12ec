#include "grader/output/html/parts.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/output/style.h"

namespace lab {

const char* name_of(Tone tone) {
  switch (tone) {
    case Tone::kGood: return "good";
    case Tone::kWarn: return "warn";
    case Tone::kBad: return "bad";
    default: return "plain";
  }
}

Tone tone_of(Verdict verdict) {
  if (verdict == Verdict::kPass) return Tone::kGood;
  if (verdict == Verdict::kTodo) return Tone::kPlain;
  return is_marked(verdict) ? Tone::kBad : Tone::kWarn;
}

Html section(const Heading& heading, const Html& body) {
  if (body.empty()) return {};
  return markup(
      "<section{}>\n<div class=\"heading\"><h2>{}</h2> {} <span class=\"aside\">{}</span></div>\n{}</section>\n",
      {heading.id.empty() ? Html() : markup(" id=\"{}\"", {heading.id}), heading.title, heading.badges, heading.aside,
       body});
}

Html paragraph(const Html& text) { return text.empty() ? Html() : markup("<p>{}</p>\n", {text}); }

Html badge(const Html& text, Tone tone) { return markup("<span class=\"badge {}\">{}</span> ", {name_of(tone), text}); }

Html notice(const Html& lead, const Html& text, Tone tone) {
  return markup("<div class=\"notice {}\"><p><strong>{}</strong> {}</p></div>\n", {name_of(tone), lead, text});
}

Html link_to(std::string_view path, const Html& text) {
  return path.empty() ? text : markup("<a href=\"{}\">{}</a>", {address_of(path), text});
}

Html figure(std::string_view path, const Html& caption) {
  return markup("<figure>{}<figcaption>{}</figcaption></figure>\n",
                {link_to(path, markup(R"(<img src="{}" alt="{}">)", {address_of(path), caption})), caption});
}

Html folded(const Html& summary, const Html& body) {
  return body.empty() ? Html() : markup("<details><summary>{}</summary>\n{}</details>\n", {summary, body});
}

Html bullets(const std::vector<std::string>& sentences) {
  Html items;
  for (const std::string& sentence : sentences) items += markup("<li>{}</li>\n", {sentence});
  return items.empty() ? Html() : markup("<ul>\n{}</ul>\n", {items});
}

Html record_list(const std::vector<std::pair<std::string, std::string>>& record) {
  Html items;
  for (const auto& [name, value] : record) items += markup("<dt>{}</dt><dd><code>{}</code></dd>\n", {name, value});
  return items.empty() ? Html() : markup("<dl class=\"record\">\n{}</dl>\n", {items});
}

Html tiles(const std::vector<std::pair<Html, Html>>& figures) {
  Html items;
  for (const auto& [name, value] : figures) items += markup("<div><dt>{}</dt><dd>{}</dd></div>\n", {name, value});
  return markup("<dl class=\"tiles\">\n{}</dl>\n", {items});
}

Html bar(double share) {
  return markup(R"(<span class="bar" aria-hidden="true"><span style="width:{}%"></span></span>)",
                {fmt::format("{:.0f}", share > 0 ? 100 * std::min(share, 1.0) : 0)});
}

Html mark_html(std::optional<double> mark, double max_mark) {
  return mark ? markup("{} <small>/ {}</small>", {marks_text(*mark), marks_text(max_mark)}) : Html("no mark");
}

Html table(const Html& label, const std::vector<TableColumn>& columns, const std::vector<std::vector<Html>>& rows) {
  if (rows.empty()) return {};
  const auto alignment = [&](size_t i) { return columns.at(i).is_number ? markup(" class=\"number\"") : Html(); };
  Html head;
  for (size_t i = 0; i < columns.size(); ++i)
    head += markup("<th scope=\"col\"{}>{}</th>", {alignment(i), columns[i].name});
  Html body;
  for (const std::vector<Html>& row : rows) {
    body += markup("<tr><th scope=\"row\">{}</th>", {row.at(0)});
    for (size_t i = 1; i < row.size(); ++i) body += markup("<td{}>{}</td>", {alignment(i), row[i]});
    body += markup("</tr>\n");
  }
  // It takes the focus, so that a wide table can be scrolled from the keyboard.
  return markup(R"(<div class="scroll" role="region" aria-label="{}" tabindex="0"><table>
<thead><tr>{}</tr></thead>
<tbody>
{}</tbody></table></div>
)",
                {label, head, body});
}

}  // namespace lab
