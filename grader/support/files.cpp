#include "grader/support/files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>

#include "grader/support/errors.h"

namespace lab {

std::string last_error() { return std::generic_category().message(errno); }

std::string read_file(const fs::path& file, size_t max_bytes) {
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (status.type() == fs::file_type::not_found) throw UsageError(fmt::format("{} does not exist.", shown(file)));
  if (error) throw UsageError(fmt::format("{} cannot be read: {}.", shown(file), error.message()));
  if (fs::is_directory(status)) throw UsageError(fmt::format("{} is a folder, not a file.", shown(file)));
  if (!fs::is_regular_file(status)) throw UsageError(fmt::format("{} is not an ordinary file.", shown(file)));

  const size_t size = fs::file_size(file);
  if (size > max_bytes) {
    throw UsageError(fmt::format("{} is too large: {} kB, and the limit is {} kB.", shown(file),
                                 (size + kKilobyte - 1) / kKilobyte, max_bytes / kKilobyte));
  }
  std::string contents(size, '\0');
  std::ifstream stream(file, std::ios::binary);
  if (!stream || !stream.read(contents.data(), static_cast<std::streamsize>(size))) {
    throw UsageError(fmt::format("{} cannot be read: {}.", shown(file), last_error()));
  }
  return contents;
}

void write_file(const fs::path& file, std::string_view contents) {
  std::error_code error;
  fs::create_directories(file.parent_path(), error);
  // Renaming would replace a link or a device such as /dev/stdout, so those are written in place.
  const fs::file_status status = fs::symlink_status(file, error);
  const bool in_place = fs::exists(status) && !fs::is_regular_file(status);
  const fs::path draft = in_place ? file : fs::path(fmt::format("{}.{}.part", file.string(), getpid()));

  std::ofstream stream(draft, std::ios::binary);
  stream.write(contents.data(), static_cast<std::streamsize>(contents.size()));
  stream.close();
  if (stream && (in_place || rename(draft.c_str(), file.c_str()) == 0)) return;
  const std::string cause = last_error();
  if (!in_place) fs::remove(draft, error);
  throw LabError(fmt::format("{} cannot be written: {}.", shown(file), cause));
}

void make_output_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) == 0) return;
  throw UsageError(
      fmt::format("Cannot write into the folder {}: {}.", shown(folder), error ? error.message() : last_error()));
}

std::string shown(const fs::path& path) {
  std::error_code error;
  const fs::path here = fs::current_path(error);
  const fs::path full = (here / path).lexically_normal();
  return !error && is_within(full, here) ? full.lexically_relative(here).string() : full.string();
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

ScratchFolder::ScratchFolder() {
  std::error_code error;
  fs::path parent = fs::temp_directory_path(error);
  if (error) parent = "/tmp";
  std::string name = (parent / "lab-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) {
    throw LabError(fmt::format("Cannot make a scratch folder in {}: {}. Set TMPDIR to a folder that you can write to.",
                               parent.string(), last_error()));
  }
  path_ = fs::canonical(name);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace lab
