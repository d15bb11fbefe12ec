// Reading and writing whole files, with errors that name the file and the cause.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace lab {

namespace fs = std::filesystem;

inline constexpr size_t kKilobyte = 1024;
inline constexpr size_t kMegabyte = 1024 * kKilobyte;

/// errno, in words.
std::string last_error();

/// Throws UsageError unless `file` is a readable ordinary file of at most `max_bytes`.
std::string read_file(const fs::path& file, size_t max_bytes);

/// Makes the folder if need be. A reader sees the old contents or the new, never a part. Throws LabError.
void write_file(const fs::path& file, std::string_view contents);

/// Makes a folder that the user named. Throws UsageError if files cannot be written there.
void make_output_folder(const fs::path& folder);

/// `path` as the user would type it: relative if it lies under the working directory, else absolute.
std::string shown(const fs::path& path);

/// Whether `path` is `folder` or lies under it, going by their names alone.
bool is_within(const fs::path& path, const fs::path& folder);

/// A new private folder, removed with everything in it when this object dies.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace lab
