#include "grader/teaching/submissions/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "grader/support/encoding.h"
#include "grader/support/errors.h"
#include "grader/support/text.h"
#include "grader/teaching/submissions/file_kinds.h"

namespace lab {
namespace {

using Paths = std::vector<fs::path>;

bool is_id(std::string_view word) {
  constexpr size_t kMostDigits = 19;
  return is_digits(word) && word.size() <= kMostDigits;
}

/// name_[LATE_]userid_fileid_original, or ..._userid_text.html. Marking anonymously, anon_CODE stands for both name
/// and id.
std::optional<Upload> canvas_upload(const fs::path& path) {
  std::string lines = readable(path.filename().string());
  std::replace(lines.begin(), lines.end(), '_', '\n');
  const std::vector<std::string_view> views = split_lines(lines);
  const std::vector<std::string> words(views.begin(), views.end());
  for (size_t i = 1; i + 1 < words.size(); ++i) {
    const bool is_anonymous = words[i - 1] == "anon" && (i == 1 || (i == 2 && words[0] == "LATE"));
    const bool is_file = is_id(words[i + 1]) && i + 2 < words.size();
    if (!(is_anonymous || is_id(words[i])) ||
        !(is_file || words[i + 1] == "text.html" || words[i + 1] == "link.html")) {
      continue;
    }
    const bool is_late = i > 1 && (is_anonymous || normalised(words[i - 1]) == "late");
    return Upload{
        .path = path,
        .student = is_anonymous ? "anon" : joined({words.begin(), words.begin() + i - (is_late ? 1 : 0)}, "_"),
        .id = words[i],
        .name = joined({words.begin() + i + (is_file ? 2 : 1), words.end()}, "_"),
        .number = is_file ? std::stoull(words[i + 1]) : 0,
        .is_late = is_late};
  }
  return std::nullopt;
}

/// Full Name_participantid_assignsubmission_PLUGIN, then _original if the download has no folders.
std::optional<Upload> moodle_upload(const fs::path& path) {
  constexpr std::string_view kMark = "_assignsubmission_";
  const std::string name = readable(path.filename().string());
  const size_t mark = name.find(kMark);
  if (mark == std::string::npos) return std::nullopt;
  Upload upload{.path = path, .student = name.substr(0, mark)};
  if (const size_t gap = upload.student.rfind('_'); gap != std::string::npos && is_id(upload.student.substr(gap + 1))) {
    upload.id = upload.student.substr(gap + 1);
    upload.student.resize(gap);
  }
  if (const size_t gap = name.find('_', mark + kMark.size()); gap != std::string::npos)
    upload.name = name.substr(gap + 1);
  return upload;
}

/// A folder, an archive, or a link that stands for either.
std::optional<Upload> plain_upload(const fs::path& path) {
  const std::string name = readable(path.filename().string());
  if (is_real_folder(path)) return Upload{.path = path, .student = name};
  if (!is_archive_name(name) && !fs::is_symlink(path)) return std::nullopt;
  return Upload{.path = path, .student = archive_stem(name), .name = name};
}

Download sorted_out(const Paths& paths, DownloadLayout layout, std::optional<Upload> (*upload_of)(const fs::path&)) {
  Download download{.layout = layout};
  for (const fs::path& path : paths) {
    if (std::optional<Upload> upload = upload_of(path)) {
      download.uploads.push_back(*upload);
    } else {
      download.strays.push_back(path);
    }
  }
  return download;
}

Download sorted_out(const Paths& paths) {
  if (Download moodle = sorted_out(paths, DownloadLayout::kMoodle, moodle_upload); !moodle.uploads.empty())
    return moodle;
  // A folder's name can look like Canvas's by chance, as in pupil_2031_04_final.
  Download canvas = sorted_out(paths, DownloadLayout::kCanvas, canvas_upload);
  const auto is_file = [](const Upload& upload) { return !is_real_folder(upload.path); };
  if (std::any_of(canvas.uploads.begin(), canvas.uploads.end(), is_file) &&
      canvas.uploads.size() >= static_cast<size_t>(std::count_if(paths.begin(), paths.end(), [](const fs::path& path) {
        return is_real_folder(path) && !canvas_upload(path);
      }))) {
    return canvas;
  }
  return sorted_out(paths, DownloadLayout::kFolders, plain_upload);
}

bool has_course_folders(const Download& download, const std::vector<WantedAnswer>& wanted) {
  return download.layout == DownloadLayout::kFolders &&
         std::any_of(download.uploads.begin(), download.uploads.end(), [&](const Upload& upload) {
           const std::string name = normalised(upload.student);
           return name == "problem_sets" || std::any_of(wanted.begin(), wanted.end(),
                                                        [&](const WantedAnswer& each) { return name == each.folder; });
         });
}

/// Whether the only folder in a folder is the class, and not its only student.
bool is_class(const Download& inside, bool was_archive, const std::vector<WantedAnswer>& wanted) {
  if (inside.layout != DownloadLayout::kFolders) return true;
  const size_t sources = std::count_if(inside.strays.begin(), inside.strays.end(),
                                       [](const fs::path& path) { return is_source_name(path.string()); });
  return !has_course_folders(inside, wanted) && inside.uploads.size() > std::max<size_t>(sources, was_archive ? 0 : 1);
}

}  // namespace

bool is_real_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(fs::symlink_status(path, ignored));
}

std::string readable(std::string_view name) {
  std::string line = printable(decoded(name, encoding_of(name)));
  std::replace_if(
      line.begin(), line.end(), [](char c) { return c == '\n' || c == '\t'; }, ' ');
  return line;
}

std::vector<fs::path> children_of(const fs::path& folder, std::error_code& error) {
  Paths children;
  for (fs::directory_iterator each(folder, error); !error && each != fs::directory_iterator(); each.increment(error)) {
    if (!is_litter(each->path().filename().string(), is_real_folder(each->path()))) children.push_back(each->path());
  }
  std::sort(children.begin(), children.end());
  return children;
}

Download read_layout(const fs::path& root, bool was_archive, const std::vector<WantedAnswer>& wanted,
                     const fs::path& output) {
  const auto download_in = [&](const fs::path& folder) {
    std::error_code error;
    Paths children = children_of(folder, error);
    if (error) throw UsageError(fmt::format("{} cannot be read: {}.", shown(folder), error.message()));
    std::erase_if(children, [&](const fs::path& child) { return is_within(output, child); });
    return sorted_out(children);
  };
  Download download = download_in(root);
  if (has_course_folders(download, wanted)) return {};

  // The chain of only children ends at the class, or at its only student.
  Paths strays;
  for (Download outer = download; outer.layout == DownloadLayout::kFolders && outer.uploads.size() == 1 &&
                                  is_real_folder(outer.uploads[0].path);) {
    strays.insert(strays.end(), outer.strays.begin(), outer.strays.end());
    outer = download_in(outer.uploads[0].path);
    if (has_course_folders(outer, wanted)) break;
    if (!is_class(outer, std::exchange(was_archive, false), wanted)) continue;
    download = outer;
    download.strays.insert(download.strays.end(), strays.begin(), strays.end());
  }
  return download;
}

}  // namespace lab
