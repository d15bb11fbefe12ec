// What the rows and columns of Canvas's gradebook and of Moodle's grading worksheet mean.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/teaching/gradebook/sheet.h"

namespace lab {

struct ExportedStudent {
  size_t row = 0;
  std::string id;
  std::string name;
  std::vector<std::string> aliases;  ///< In lower case: names, logins and addresses.
  bool is_late = false;
};

struct MarkColumn {
  size_t index = 0;
  std::string heading;
  std::string points;  ///< Empty if the file does not say.
};

struct Export {
  Sheet sheet;
  std::vector<ExportedStudent> students;
  std::vector<MarkColumn> columns;  ///< Those that take marks. There is at least one.
  char decimal_mark = '.';
};

/// Throws UsageError.
Export read_export(const fs::path& file);

}  // namespace lab
