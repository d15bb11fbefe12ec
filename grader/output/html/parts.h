// The parts that pages are made of.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "grader/output/html/html.h"
#include "grader/support/finding.h"

namespace lab {

enum class Tone : uint8_t { kPlain, kGood, kWarn, kBad };

/// The stylesheet's class.
const char* name_of(Tone tone);
Tone tone_of(Verdict verdict);

struct Heading {
  Html title;
  Html badges;
  Html aside;  ///< On the right.
  std::string id;
};

/// A card, or nothing if `body` is empty.
Html section(const Heading& heading, const Html& body);

Html paragraph(const Html& text);
Html badge(const Html& text, Tone tone);
Html notice(const Html& lead, const Html& text, Tone tone);
Html link_to(std::string_view path, const Html& text);
Html figure(std::string_view path, const Html& caption);
/// Closed until the reader opens it. Nothing if `body` is empty.
Html folded(const Html& summary, const Html& body);
Html bullets(const std::vector<std::string>& sentences);
Html record_list(const std::vector<std::pair<std::string, std::string>>& record);
/// Headline figures, each under its name.
Html tiles(const std::vector<std::pair<Html, Html>>& figures);

/// It only illustrates a number that stands beside it. `share` is from 0 to 1.
Html bar(double share);
/// "7.5 / 10", or "no mark".
Html mark_html(std::optional<double> mark, double max_mark);

struct TableColumn {
  std::string name;
  bool is_number = false;
};

/// Each row's first cell is its heading. Nothing if there are no rows.
Html table(const Html& label, const std::vector<TableColumn>& columns, const std::vector<std::vector<Html>>& rows);

}  // namespace lab
