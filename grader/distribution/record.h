// What `lab init` or `lab handout` last wrote in a folder. It tells our files from those that somebody has edited.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace lab {

inline constexpr const char* kRecordFile = ".lab-files.toml";

struct Record {
  std::string command;  ///< "init" or "handout".
  /// The exercises that --only has named so far. With none, the folder has all those of course.toml.
  std::set<std::string> chosen;
  std::map<std::string, std::string> hashes;  ///< By path from the top of the folder.
};

/// Nothing if the folder has none. Throws UsageError if it is damaged, or in a newer lab's format.
std::optional<Record> load_record(const std::filesystem::path& folder);

void save_record(const std::filesystem::path& folder, const Record& record);

}  // namespace lab
