#include "grader/pipeline/estimate/gpu_file.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <sstream>

#include "grader/course/toml_file.h"
#include "grader/support/errors.h"
#include "grader/support/files.h"
#include "grader/support/installation.h"
#include "grader/support/suggestion.h"
#include "grader/support/text.h"

namespace lab {
namespace {

std::map<std::string, fs::path> gpu_files(const Course& course) {
  std::map<std::string, fs::path> files;
  for (const fs::path& folder : {installation().course / "gpus", course.folder / "gpus"}) {
    std::error_code missing;
    for (const fs::path& file : fs::directory_iterator(folder, missing)) {
      if (file.extension() == ".toml") files[file.stem().string()] = file;
    }
  }
  return files;
}

/// The model divides by nearly all of them.
void require_positive(const toml::table& table) {
  for (const auto& [key, node] : table) {
    if (node.is_table()) require_positive(*node.as_table());
    const double figure = node.value_or(1.0);
    const bool is_usable = std::isfinite(figure) && (figure > 0 || (figure == 0 && key == "reserved_bytes_per_block"));
    if (!is_usable) reject(node.source(), fmt::format("{} must be more than 0.", key.str()));
  }
}

}  // namespace

std::vector<std::string> gpu_names(const Course& course) {
  std::vector<std::string> names;
  for (const auto& [name, file] : gpu_files(course)) names.push_back(name);
  return names;
}

fs::path gpu_file(const Course& course, const std::string& name) {
  fs::path file = gpu_files(course)[name];
  if (file.empty()) {
    const std::vector<std::string> names = gpu_names(course);
    throw UsageError(fmt::format(
        "There is no gpus/{}.toml.{} The lab can estimate for: {}. docs/student/estimate.md says how to add a GPU.",
        name, suggestion(name, names), joined(names, ", ")));
  }
  return file;
}

emu::GpuFigures load_gpu(const Course& course, const std::string& name) {
  const fs::path file = gpu_file(course, name);
  const toml::table table = parse_settings(file);
  require_positive(table);
  std::ostringstream json;
  json << toml::json_formatter(table);
  try {
    return emu::gpu_from_json(json.str());
  } catch (const std::exception& error) {
    throw UsageError(fmt::format("{} lacks a figure, or has one that is not a number: {}", shown(file), error.what()));
  }
}

}  // namespace lab
