// Noticing that a file has been saved. It polls, because no file events come from NFS or from Windows' drives in WSL.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lab {

/// Dates may be as coarse as two seconds, so the bytes count too.
struct FileState {
  std::filesystem::file_time_type saved;
  std::string bytes;  ///< Empty for a file that cannot be read.

  bool operator==(const FileState&) const = default;
};

class Saves {
 public:
  /// What the files hold now counts as seen.
  explicit Saves(std::vector<std::filesystem::path> files);

  /// Waits until the editor has finished with a file, and counts what it then holds as seen.
  void settle(size_t index);

  [[nodiscard]] bool has_changed(size_t index) const;

  /// Waits until some file has changed, and returns its index. `likeliest` is looked at more often than the rest.
  /// Like settle, it throws Interrupted after Ctrl-C.
  [[nodiscard]] size_t wait(size_t likeliest) const;

 private:
  std::vector<std::filesystem::path> files_;
  std::vector<FileState> seen_;
};

}  // namespace lab
