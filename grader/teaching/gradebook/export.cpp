#include "grader/teaching/gradebook/export.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/support/encoding.h"
#include "grader/support/errors.h"
#include "grader/support/text.h"

namespace lab {
namespace {

std::vector<std::string> aliases_in(const SheetRow& row, size_t first, size_t end) {
  std::vector<std::string> aliases;
  for (size_t i = first; i < end; ++i) {
    const std::string cell = normalised(row.at(i));
    aliases.insert(aliases.end(), {cell, cell.substr(0, cell.find('@'))});
  }
  return aliases;
}

/// The first decimals in a column of marks show how the instructor's language writes them.
char decimal_mark_of(const Sheet& sheet, size_t first_column) {
  for (const SheetRow& row : sheet.rows) {
    for (size_t i = first_column; i < row.cells.size(); ++i) {
      const size_t mark = row.at(i).find_first_of(".,");
      if (mark != std::string::npos && decimal_number(row.at(i))) return row.at(i)[mark];
    }
  }
  return '.';
}

/// Canvas writes these headings in English, whatever the language. Zero if the row is not its heading.
size_t canvas_id_column(const SheetRow& row) {
  const auto is = [&](size_t i, std::string_view name) { return normalised(row.at(i)) == name; };
  if (is(0, "lastname") && is(1, "firstname") && is(2, "id")) return 2;
  return normalised(row.at(0)).starts_with("student") && is(1, "id") ? 1 : 0;
}

/// As in "Lab 4 (1234)".
bool ends_in_id(std::string_view heading) {
  const size_t open = heading.rfind('(');
  return open != std::string_view::npos && heading.ends_with(')') &&
         is_digits(heading.substr(open + 1, heading.size() - open - 2));
}

bool is_total(std::string_view heading) {
  const auto names = {"Current Score", "Current Points", "Current Grade",  "Final Score",
                      "Final Points",  "Final Grade",    "Override Score", "Override Grade"};
  return std::any_of(names.begin(), names.end(), [&](const char* name) { return contains(heading, name); });
}

/// Some programs save the id 12 as 12.0.
std::string whole_number(const std::string& cell) {
  const size_t mark = cell.find_first_of(".,");
  return mark != std::string::npos && cell.find_first_not_of('0', mark + 1) == std::string::npos ? cell.substr(0, mark)
                                                                                                 : cell;
}

void read_canvas(Export& book) {
  const std::vector<SheetRow>& rows = book.sheet.rows;
  const size_t id = canvas_id_column(rows[0]);
  size_t first = id + 1;
  for (size_t i = first; i < rows[0].cells.size(); ++i) {
    const std::string name = normalised(rows[0].at(i));
    if (name == "section" || name.starts_with("sis ")) first = i + 1;
    if (name == "section") break;
  }

  SheetRow points;
  for (size_t i = 1; i < rows.size(); ++i) {
    const SheetRow& row = rows[i];
    if (row.at(id).empty()) {
      const auto is_number = [](const SheetCell& cell) { return decimal_number(cell.value).has_value(); };
      const bool has_number = std::any_of(row.cells.begin(), row.cells.end(), is_number);
      if (contains(row.at(0), "Points Possible") || (has_number && points.cells.empty() && book.students.empty()))
        points = row;
      continue;
    }
    const std::string name = id == 2 ? row.at(0) + ", " + row.at(1) : row.at(0);
    ExportedStudent student{i, whole_number(row.at(id)), name, aliases_in(row, id + 1, first)};
    student.aliases.push_back(normalised(name));
    if (const size_t comma = name.find(", "); comma != std::string::npos) {
      student.aliases.push_back(normalised(name.substr(comma + 2) + " " + name.substr(0, comma)));
    }
    book.students.push_back(student);
  }

  std::vector<MarkColumn> unknown;
  for (size_t i = first; i < rows[0].cells.size(); ++i) {
    const MarkColumn column{i, rows[0].at(i), points.at(i)};
    const bool has_points = decimal_number(column.points).has_value();
    if (column.heading.empty() || (!has_points && is_total(column.heading))) continue;
    (has_points || ends_in_id(column.heading) ? book.columns : unknown).push_back(column);
  }
  if (book.columns.empty() && points.cells.empty()) book.columns = unknown;
  book.decimal_mark = decimal_mark_of(book.sheet, first);
}

/// The number that ends "Participant 123", in any language.
std::string participant_id(const SheetRow& row) {
  const std::string cell = row.at(0);
  const std::string id = cell.substr(std::min(cell.find_first_of("0123456789"), cell.size()));
  return is_digits(id) ? id : "";
}

bool is_moodle_heading(const SheetRow& row, const SheetRow& next) {
  return row.cells.size() >= 3 && !row.at(2).empty() && participant_id(row).empty() && !participant_id(next).empty();
}

/// The headings are in the instructor's language, so the grade is known by what follows it: the one maximum.
std::optional<MarkColumn> moodle_column(const Export& book) {
  const std::vector<SheetRow>& rows = book.sheet.rows;
  for (size_t i = rows[0].cells.size() - 2; i > 0; --i) {
    const std::optional<double> most = decimal_number(rows[1].at(i + 1));
    const auto fits = [&](const ExportedStudent& student) {
      const SheetRow& row = rows[student.row];
      const std::string grade = row.at(i);
      return decimal_number(row.at(i + 1)) == most && (grade.empty() || decimal_number(grade));
    };
    if (most > 0 && std::all_of(book.students.begin(), book.students.end(), fits)) {
      return MarkColumn{i, rows[0].at(i), rows[1].at(i + 1)};
    }
  }
  return std::nullopt;
}

void read_moodle(Export& book) {
  const std::vector<SheetRow>& rows = book.sheet.rows;
  for (size_t i = 1; i < rows.size(); ++i) {
    if (!participant_id(rows[i]).empty()) book.students.push_back({i, participant_id(rows[i])});
  }
  const std::optional<MarkColumn> column = moodle_column(book);
  if (!column) return;
  book.columns = {*column};
  book.decimal_mark = decimal_mark_of(book.sheet, column->index);
  for (ExportedStudent& student : book.students) {
    const SheetRow& row = rows[student.row];
    // Marking anonymously, only the status stands between the id and the grade.
    student.name = row.at(column->index > 2 && !row.at(1).empty() ? 1 : 0);
    student.aliases = aliases_in(row, 1, column->index);
    student.is_late = std::any_of(student.aliases.begin(), student.aliases.end(), [](const std::string& cell) {
      return cell.starts_with("submitted for grading") && contains(cell, " late");
    });
  }
}

}  // namespace

Export read_export(const fs::path& file) {
  Export book{.sheet = read_sheet(file, [](const SheetRow& row, const SheetRow& next) {
                return canvas_id_column(row) != 0 || is_moodle_heading(row, next);
              })};
  if (!book.sheet.has_heading) {
    throw UsageError(
        fmt::format("{} is neither Canvas's gradebook, which starts with Student and ID, nor Moodle's grading "
                    "worksheet, whose rows "
                    "start with \"Participant 123\" or the like. docs/instructor/lms.md says how to export them.",
                    shown(file)));
  }
  const bool is_canvas = canvas_id_column(book.sheet.rows[0]) != 0;
  (is_canvas ? read_canvas : read_moodle)(book);
  if (book.columns.empty()) {
    throw UsageError(fmt::format("{} has no column for marks. {}, and export it again.", shown(file),
                                 is_canvas ? "Publish the assignment in Canvas"
                                           : "If it is Moodle's grading worksheet, set the grade's type to Point"));
  }
  return book;
}

}  // namespace lab
