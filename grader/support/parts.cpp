// What the lab finds or makes outside its own build, and the parts of that build that wait until they are needed.
#include <mutex>

#include "grader/support/environment.h"
#include "grader/support/errors.h"
#include "grader/support/files.h"
#include "grader/support/installation.h"
#include "grader/support/process/process.h"

namespace lab {

/// As in tools/setup/state.sh.
fs::path user_cache_folder() {
  if (const fs::path own = environment_value("LAB_CACHE_DIR"); !own.empty()) return fs::absolute(own);
  if (const fs::path all = environment_value("XDG_CACHE_HOME"); !all.empty()) return all / "cuda-image-lab";
  const fs::path home = environment_value("HOME");
  if (home.empty()) throw LabError("HOME is not set. Name a folder for the lab's files in LAB_CACHE_DIR.");
  return home / ".cache/cuda-image-lab";
}

// tools/setup/state.sh describes these records. A build that was made with CMake alone has none, and is complete.
void build_part(const std::string& target) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const fs::path& build = installation().build;
  const auto has = [&](const fs::path& record) {
    std::error_code missing;
    return fs::exists(build / record, missing);
  };
  if (build.empty() || !has("sources.txt") || has("parts/all") || has("parts/lab_parts") || has("parts/" + target))
    return;
  if (!environment_value("LAB_IS_BUILDING").empty()) return;
  const fs::path script = installation().course / "tools/setup/build.sh";
  const ProcessResult result =
      run_process({.words = {"/bin/sh", "-c", R"(exec bash "$@" </dev/null >&2)", "sh", script, build, target},
                   .streams = Streams::kShared});
  if (!result.succeeded()) throw LabError("A part of the lab could not be built. `./lab doctor` checks this machine.");
}

}  // namespace lab
