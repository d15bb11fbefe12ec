#include "grader/process/zip.h"

#include <algorithm>
#include <vector>

#include "grader/base/errors.h"
#include "grader/base/text.h"
#include "grader/process/process.h"
#include "grader/process/toolchain.h"

namespace lab {

void write_zip(const fs::path& folder, const fs::path& zip) {
  std::vector<std::string> names;
  for (const fs::path& entry : fs::directory_iterator(folder)) names.push_back(entry.filename().string());
  std::sort(names.begin(), names.end());
  const ScratchFolder scratch;
  const fs::path list = scratch.path() / "names.txt";
  const fs::path packed = scratch.path() / "packed.zip";
  write_file(list, joined(names, "\n") + "\n");

  // Unlike libarchive, CMake is wherever the lab was built. A package may have gone where it lies elsewhere.
  const std::string cmake = fs::exists(LAB_CMAKE) ? LAB_CMAKE : find_program("cmake").string();
  if (cmake.empty()) throw LabError(shown(zip) + " cannot be made without CMake, which is not on the PATH.");
  const ProcessResult result = run_process(
      {.words = {cmake, "-E", "tar", "cf", packed.string(), "--format=zip", "--files-from=" + list.string()},
       .folder = folder});
  if (!result.succeeded()) throw LabError(shown(zip) + " could not be made with CMake: " + result.output);
  write_file(zip, read_file(packed, 1024 * kMegabyte));
}

}  // namespace lab
