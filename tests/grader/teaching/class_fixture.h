// A fixture for `lab class`: submissions in in/, and the run in out/.
#pragma once

#include <fmt/format.h>

#include <cstdlib>

#include "grader/support/process/sandbox.h"
#include "grader/teaching/gradebook/csv.h"
#include "tests/grader/commands.h"

namespace lab {

class Class : public Commands {
 protected:
  void hand_in(const std::string& student, const std::string& exercise, const std::string& text) const {
    write_file(here / "in" / student / (exercise + ".cu"), text);
  }

  /// A starter is graded without a compiler, and a comment makes it another answer.
  std::string starter(const std::string& exercise, const std::string& comment = "") const {
    return contents_of(starter_file(*test.course().find(exercise).exercise)) + "// " + comment + "\n";
  }

  Outcome grade_class(const std::string& options) {
    static const bool kHasSandbox = std::getenv("LAB_SKIP_NOTHING") != nullptr || !sandbox_problem();
    return lab("class in -o out " + options + (kHasSandbox ? "" : " --no-sandbox"));
  }

  /// The rows of a table in out/, each as its cells in `columns` with | between them.
  std::vector<std::string> table(const std::string& name, const std::vector<std::string>& columns) const {
    std::vector<std::string> rows;
    for (const TableRow& row : read_table(here / "out" / name, columns)) rows.push_back(joined(row.cells, "|"));
    return rows;
  }

  std::vector<fs::path> results() const {
    std::vector<fs::path> files;
    std::error_code none;
    for (const fs::path& file : fs::directory_iterator(here / "out/results", none)) {
      if (file.extension() == ".json") files.push_back(file);
    }
    return files;
  }

  static void edit(const fs::path& file, const std::string& from, const std::string& to) {
    write_file(file, replaced(contents_of(file), from, to));
  }
};

using SlowClass = Class;
using Rows = std::vector<std::string>;

}  // namespace lab
