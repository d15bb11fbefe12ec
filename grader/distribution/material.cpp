#include "grader/distribution/material.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <set>

#include "grader/base/errors.h"
#include "grader/base/files.h"
#include "grader/base/text.h"
#include "grader/distribution/links.h"
#include "grader/distribution/settings.h"

namespace lab {
namespace {

constexpr size_t kLargestFile = 64 * kMegabyte;
constexpr const char* kCode = "CMakeLists.txt|*.cmake|*.cpp|*.h|*.in|*.map|*.js|*.css";
constexpr const char* kLesson = "*.md|*.svg|*.png|*.jpg|*.cu|*.cuh|*.h|*.py|*.sh|*.txt";

struct Gathering {
  const fs::path& root;
  Bundle bundle;

  /// The files in `folder` whose names match one of `patterns`. Links stay behind: they could lead to anything.
  void add(const fs::path& folder, const std::string& patterns) {
    for (const fs::directory_entry& entry : entries(folder)) {
      const std::string name = entry.path().filename();
      const bool matches = fnmatch(("@(" + patterns + ")").c_str(), name.c_str(), FNM_EXTMATCH | FNM_PERIOD) == 0;
      if (matches && entry.is_regular_file() && !entry.is_symlink()) bundle[folder / name] = load_bundled(entry);
    }
  }

  void add_tree(const fs::path& folder, const std::string& patterns) {
    add(folder, patterns);
    for (const fs::path& inner : folders(folder)) add_tree(inner, patterns);
  }

  [[nodiscard]] std::vector<fs::directory_entry> entries(const fs::path& folder) const {
    if (!fs::is_directory(root / folder)) return {};
    return {fs::directory_iterator(root / folder), {}};
  }

  [[nodiscard]] std::vector<fs::path> folders(const fs::path& folder) const {
    std::vector<fs::path> found;
    for (const fs::directory_entry& entry : entries(folder)) {
      const std::string name = entry.path().filename();
      if (entry.is_directory() && !entry.is_symlink() && !name.starts_with('.')) found.push_back(folder / name);
    }
    return found;
  }
};

void add_exercise(Gathering& files, const Exercise& exercise) {
  const std::string own = "grader/exercises/" + exercise.folder;
  const std::string problem_set = "problem_sets/" + exercise.folder;
  files.add_tree("lessons/" + exercise.folder, kLesson);
  files.add("reference_images/" + exercise.folder, "*.png|estimates.toml");
  files.add(problem_set, exercise.name() + ".h");
  files.add(own, "hints.md|*.cu");
  files.add(own + "/compatibility", "*.h|*.cpp");
  const BundledFile starter{read_file(files.root / own / "starter.cu", kLargestFile)};
  files.bundle[own + "/starter.cu"] = files.bundle[problem_set + "/student_func.cu"] = starter;
}

void add_course(Gathering& files, const Course& course) {
  files.bundle["course.toml"] = {students_settings(course)};
  files.add("", "LICENSE|.gitignore");
  files.add("docs",
            "commands.md|grading.md|estimate.md|pictures.md|emulator.md|performance.md|slurm.md|sandbox.md|report.md|"
            "report.png|"
            "roofline.svg");
  files.add_tree("gpus", "*.toml|*.cu|*.h");
  files.add("problem_sets", "utils.h|.gitignore");
  files.add("grader/exercises", "*peer.h");
  files.add("reference_images/input", "*.png");
  files.add("slurm", "*.sh|*.sbatch|*.md");
  for (const fs::path& lesson : files.folders("lessons")) {
    const bool has_no_exercise = !fs::exists(files.root / "grader/exercises" / lesson.filename());
    const bool lacks_its_kernel = lesson.filename() == "pycuda" && !course.has_exercise("ragged");
    if (has_no_exercise && !lacks_its_kernel) files.add_tree(lesson, kLesson);
  }
  for (const Assignment& assignment : course.assignments) add_exercise(files, *assignment.exercise);
  if (course.has_exercise("camera")) {
    files.add_tree("camera_library", "*.h|*.cpp|*.def|*.py|*.pas");
    files.add("docs", "camera-library.md");
  }
  if (course.has_exercise("clavicle_removal") || course.has_exercise("lungs")) {
    files.add("capstone", "*.h|*.cu");
    files.add("docs", "capstone.md");
  }
}

/// One exercise's checks may build on another's, and the grader on the headers of exercises that are not given out.
/// Such code comes along, without its lesson, hints or starter.
void add_what_is_included(Gathering& files) {
  constexpr std::string_view kInclude = "#include \"";
  std::set<std::string> read;
  for (size_t count = 0; count != files.bundle.size();) {
    count = files.bundle.size();
    for (const auto& [path, file] : Bundle(files.bundle)) {
      if (!(path.ends_with(".h") || path.ends_with(".cpp")) || !read.insert(path).second) continue;
      for (std::string_view line : split_lines(file.bytes)) {
        if (!line.starts_with(kInclude)) continue;
        line.remove_prefix(kInclude.size());
        const fs::path header = line.substr(0, line.find('"'));
        if (header.extension() != ".h" || files.bundle.contains(header)) continue;
        if (is_within(header, "grader/exercises")) files.add(header.parent_path(), kCode);
        if (is_within(header, "problem_sets") || is_within(header, "capstone")) {
          files.add(header.parent_path(), header.filename());
        }
      }
    }
  }
}

void add_source(Gathering& files, const Course& course) {
  files.add("", "lab|CMakeLists.txt|.clang-format|.gitattributes");
  files.add(".devcontainer", "Dockerfile|*.json|*.sh");
  files.add("cmake", kCode);
  files.add("docs", "setup.md");
  files.add("problem_sets", "CMakeLists.txt");
  files.add_tree("tools/setup", "*.sh|*.txt");
  files.add_tree("emulator", kCode);
  files.add("grader", kCode);
  files.add("grader/exercises", kCode);
  for (const fs::path& stage : files.folders("grader")) {
    if (stage != "grader/exercises") files.add_tree(stage, kCode);
  }
  for (const Assignment& assignment : course.assignments) {
    files.add("grader/exercises/" + assignment.exercise->folder, kCode);
    files.add("problem_sets/" + assignment.exercise->folder, "CMakeLists.txt");
  }
  add_what_is_included(files);
}

/// Among an exercise's checks lie its benchmark's peers. One that calls a library, through peer.h, gives nothing away.
/// One with kernels of its own is an answer.
bool is_answering_peer(const Bundle::value_type& entry) {
  const fs::path path = entry.first;
  if (!is_within(path, "grader/exercises") || path.filename().string().starts_with("starter.")) return false;
  const std::string& code = entry.second.bytes;
  if (path.extension() == ".cu" && !contains(code, "peer.h\"")) return true;
  return (path.extension() == ".cu" || path.extension() == ".h") && contains(code, "__global__");
}

/// Lessons' folders are taken whole, and an instructor may have tried a solution out in one.
void refuse_copied_solutions(const Gathering& files) {
  Gathering secrets{files.root};
  secrets.add_tree("solutions", "*.cu");
  for (const auto& [path, file] : files.bundle) {
    for (const auto& [solution, secret] : secrets.bundle) {
      if (file.bytes != secret.bytes) continue;
      throw UsageError(fmt::format("{} is a copy of {}, and students would get it. Move it away first.",
                                   shown(files.root / path), solution));
    }
  }
}

Bundle gather(const Course& course, bool with_source) {
  Gathering files{course.folder};
  add_course(files, course);
  if (with_source) add_source(files, course);
  std::erase_if(files.bundle, is_answering_peer);
  refuse_copied_solutions(files);
  for (const std::string& picture : missing_targets(files.bundle)) {
    if (is_within(picture, "reference_images")) files.add(fs::path(picture).parent_path(), "*.png");
  }
  remove_dead_links(files.bundle, course.folder);
  return std::move(files.bundle);
}

}  // namespace

Bundle course_material(const Course& course) { return gather(course, false); }
Bundle source_material(const Course& course) { return gather(course, true); }

Bundle solution_material(const Course& course) {
  Gathering files{course.folder};
  for (const Assignment& assignment : course.assignments) {
    files.add_tree("solutions/" + assignment.exercise->folder, kLesson);
  }
  files.add("solutions", kLesson);
  return std::move(files.bundle);
}

bool has_lab_source(const fs::path& folder) {
  std::error_code unreadable;
  return fs::exists(folder / "grader/cli/main.cpp", unreadable);
}

BundledFile load_bundled(const fs::path& file) {
  std::string bytes = read_file(file, kLargestFile);
  // Not by its mode: on a Windows drive every file is executable.
  const bool is_program = bytes.starts_with("#!");
  return {std::move(bytes), is_program};
}

}  // namespace lab
