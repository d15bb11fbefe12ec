#include "capstone/host/outputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "capstone/host/exchange.h"
#include "capstone/host/page.h"
#include "grader/support/errors.h"
#include "grader/support/picture/picture.h"

namespace lab {
namespace {

std::vector<std::string> output_names() {
  std::vector<std::string> names = {"removed.png", "clavicles.png", "lungs.png", "overlay.png", kPageFile};
  for (size_t i = 0; i < exchange::kMostGalleryPictures; ++i) names.push_back(stage_picture_file(i));
  return names;
}

/// On Windows' drives, X and x are one folder.
std::string folded(std::string name) {
  std::transform(name.begin(), name.end(), name.begin(), [](unsigned char c) { return std::tolower(c); });
  return name;
}

std::string stem_of(const fs::path& picture) {
  const std::string stem = picture.stem().string();
  return stem.find_first_not_of('.') == std::string::npos ? "picture" : stem;
}

void protect(const std::vector<fs::path>& pictures, const std::vector<fs::path>& folders) {
  std::error_code missing;
  std::set<fs::path> inputs;
  for (const fs::path& picture : pictures) inputs.insert(fs::canonical(picture, missing));
  for (const fs::path& folder : folders) {
    for (const std::string& name : output_names()) {
      const fs::path output = fs::canonical(folder / name, missing);
      if (missing || !inputs.contains(output)) continue;
      throw UsageError(
          fmt::format("This run would overwrite {}, which it reads. Choose another folder.", shown(output)));
    }
  }
}

}  // namespace

std::vector<fs::path> output_folders(const std::vector<fs::path>& pictures, const fs::path& root) {
  // A numbered name must not take the place of a later picture's own.
  std::set<std::string> stems;
  for (const fs::path& picture : pictures) stems.insert(folded(stem_of(picture)));
  std::set<std::string> taken;
  std::vector<fs::path> folders;
  for (const fs::path& picture : pictures) {
    const std::string stem = stem_of(picture);
    std::string name = stem;
    for (int number = 2; taken.contains(folded(name)) || (name != stem && stems.contains(folded(name))); ++number) {
      name = fmt::format("{}-{}", stem, number);
    }
    taken.insert(folded(name));
    folders.push_back(root / name);
  }
  protect(pictures, folders);
  return folders;
}

void remove_outputs(const fs::path& folder) {
  if (!fs::is_directory(folder)) return;
  for (const std::string& name : output_names()) fs::remove(folder / name);
}

void save_outputs(const Removal& removal, const fs::path& folder, const std::string& gpu) {
  make_output_folder(folder);
  save_png(removal.removed, folder / "removed.png");
  save_png(removal.clavicles, folder / "clavicles.png");
  save_png(removal.lungs, folder / "lungs.png");
  save_png(removal.overlay, folder / "overlay.png");
  size_t index = 0;
  for (const StageRecord& stage : removal.stages) {
    for (const Captioned& each : stage.pictures) save_png(each.picture, folder / stage_picture_file(index++));
  }
  write_file(folder / kPageFile, pipeline_page(removal, folder.filename().string(), gpu));
}

}  // namespace lab
