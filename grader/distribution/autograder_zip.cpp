#include "grader/distribution/autograder_zip.h"

#include <fmt/format.h>

#include "grader/base/errors.h"
#include "grader/base/files.h"
#include "grader/distribution/delivery.h"
#include "grader/distribution/material.h"
#include "grader/process/process.h"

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
  // Wherever the lab was built there is CMake, and it writes zips that keep the files' modes.
  const ProcessResult packed = run_process({.words = {LAB_CMAKE, "-E", "tar", "cf", "packed.zip", "--format=zip",
                                                      "setup.sh", "run_autograder", "minutes.txt", "course"},
                                            .folder = scratch.path()});
  if (!packed.succeeded()) throw LabError("The zip could not be made: " + packed.output);
  write_file(zip, read_file(scratch.path() / "packed.zip", 1024 * kMegabyte));
}

}  // namespace lab
