// Tables that we write for spreadsheets, and tables that people type or save from them.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace lab {

/// A whole file, which Excel opens as UTF-8. An apostrophe goes before whatever a spreadsheet would take for a
/// formula, so a negative number becomes text too.
std::string csv_text(const std::vector<std::vector<std::string>>& rows);

struct TableRow {
  std::string place;               ///< "FILE:LINE", to start a message with.
  std::vector<std::string> cells;  ///< In the order of `columns`. Trimmed UTF-8, without csv_text's apostrophes.
};

/// Reads the rows under the heading that names all of `columns`, in any order and letter case. Takes any usual
/// separator, encoding and line ends, and skips titles, empty rows and lines that start with #. A file with nothing
/// else has no rows. Throws UsageError, with the line.
std::vector<TableRow> read_table(const std::filesystem::path& file, const std::vector<std::string>& columns);

/// A cell such as 7, 7.5 or 7,5. Throws UsageError, with the line, for anything else.
double number_in(const TableRow& row, size_t column);

}  // namespace lab
