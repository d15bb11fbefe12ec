// Where an archive's entries go. Their names are never trusted, and no link is ever made, so none can lead outside.
#pragma once

#include <string>
#include <string_view>

#include "grader/support/files.h"

namespace lab {

struct Place {
  fs::path file;        ///< Not there yet. Empty for a folder, and for litter.
  std::string refusal;  ///< Set if the entry's name was no good, in which case `file` only stands in for it.
  size_t new_folders = 0;
};

/// Makes the folders that `name` needs under `root`. `number` tells apart entries of one name. Throws
/// fs::filesystem_error if the disk is full.
Place place_entry(const fs::path& root, std::string_view name, bool is_folder, size_t number, size_t most_depth);

}  // namespace lab
