#include "grader/teaching/gradescope/autograder_zip.h"

#include <fmt/format.h>

#include "grader/support/files.h"
#include "grader/teaching/handout/material.h"
#include "grader/teaching/handout/zip.h"

namespace lab {

void write_autograder_zip(const Course& course, unsigned minutes, const fs::path& zip) {
  Bundle bundle;
  for (const char* script : {"setup.sh", "run_autograder"}) {
    bundle[script] = load_bundled(course.folder / "tools/gradescope" / script);
  }
  bundle["minutes.txt"] = {fmt::format("{}\n", minutes)};
  for (auto& [path, file] : source_material(course)) bundle["course/" + path] = std::move(file);
  for (auto& [path, file] : private_material(course)) bundle["private/" + path] = std::move(file);

  make_output_folder(fs::absolute(zip).parent_path());
  write_zip(bundle, zip);
}

}  // namespace lab
