#include "grader/distribution/autograder_zip.h"

#include <fmt/format.h>

#include "grader/base/files.h"
#include "grader/distribution/delivery.h"
#include "grader/distribution/material.h"
#include "grader/process/zip.h"

namespace lab {

void write_autograder_zip(const Course& course, unsigned minutes, const fs::path& zip) {
  Bundle bundle;
  for (const char* script : {"setup.sh", "run_autograder"}) {
    bundle[script] = load_bundled(course.folder / "tools/gradescope" / script);
  }
  bundle["minutes.txt"] = {fmt::format("{}\n", minutes)};
  for (auto& [path, file] : source_material(course)) bundle["course/" + path] = std::move(file);

  make_output_folder(fs::absolute(zip).parent_path());
  const ScratchFolder scratch;
  for (const auto& [path, file] : bundle) write_bundled(scratch.path() / path, file);
  write_zip(scratch.path(), zip);
}

}  // namespace lab
