// Whose each file or folder of a download is, going by its name.
#pragma once

#include <string>
#include <vector>

#include "grader/teaching/submissions/intake.h"

namespace lab {

/// A file or folder that belongs to one student.
struct Upload {
  fs::path path;
  std::string student;
  std::string id;
  std::string name;     ///< The student's own name for it. Empty for a folder that is simply theirs.
  uint64_t number = 0;  ///< Canvas's id for the file, which grows with time.
  bool is_late = false;
};

struct Download {
  DownloadLayout layout = DownloadLayout::kFolders;
  std::vector<Upload> uploads;
  std::vector<fs::path> strays;  ///< What belongs to nobody.
};

/// Looks through folders that only wrap the download. `was_archive` makes one likelier. Whatever holds `output` is
/// left out. No link is followed.
Download read_layout(const fs::path& root, bool was_archive, const std::vector<WantedAnswer>& wanted,
                     const fs::path& output);

/// What `folder` holds, in order and without litter.
std::vector<fs::path> children_of(const fs::path& folder, std::error_code& error);

/// False for a link to one.
bool is_real_folder(const fs::path& path);

/// A file's name as one line of printable UTF-8.
std::string readable(std::string_view name);

}  // namespace lab
