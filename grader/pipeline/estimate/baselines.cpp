#include "grader/pipeline/estimate/baselines.h"

#include <fmt/format.h>

#include "grader/course/toml_file.h"
#include "grader/support/files.h"

namespace lab {
namespace {

constexpr std::array<std::pair<const char*, double Baseline::*>, 5> kFigures = {{
    {"solution_us", &Baseline::solution_us},
    {"tuned_us", &Baseline::tuned_us},
    {"limit_us", &Baseline::limit_us},
    {"solution_instructions", &Baseline::solution_instructions},
    {"solution_bytes", &Baseline::solution_bytes},
}};

Baseline baseline_of(const toml::node& node) {
  std::vector<std::string> keys;
  keys.reserve(kFigures.size());
  for (const auto& [key, member] : kFigures) keys.emplace_back(key);
  check_table(node, "each entry", keys);
  Baseline baseline;
  for (const auto& [key, member] : kFigures) {
    const toml::node* figure = node.as_table()->get(key);
    baseline.*member = figure != nullptr ? figure->value_or(-1.0) : 0;
    const bool is_valid = baseline.*member >= 0;
    if (!is_valid) reject(figure->source(), fmt::format("{} must be a number, and not negative.", key));
  }
  return baseline;
}

}  // namespace

fs::path baselines_file(const Course& course, const Exercise& exercise) {
  const fs::path own = course.estimates_file(exercise);
  return fs::exists(own) ? own : Course{exercise.rubric->place.course}.estimates_file(exercise);
}

Baselines load_baselines(const Course& course, const Exercise& exercise) {
  Baselines baselines;
  const fs::path file = baselines_file(course, exercise);
  if (!fs::exists(file)) return baselines;
  const toml::table root = parse_settings(file);
  for (const auto& [gpu, works] : root) {
    if (!works.is_table()) continue;
    for (const auto& [work, node] : *works.as_table())
      baselines[std::string(gpu.str())][std::string(work.str())] = baseline_of(node);
  }
  return baselines;
}

void save_baselines(const Course& course, const Exercise& exercise, const Baselines& baselines) {
  std::string text = "# Estimates, not measured times. `./lab estimates` writes this file.\nformat = 1\n";
  for (const auto& [gpu, works] : baselines) {
    for (const auto& [work, baseline] : works) {
      text += fmt::format("\n[\"{}\".\"{}\"]\n", gpu, work);
      for (const auto& [key, member] : kFigures) {
        if (baseline.*member != 0) text += fmt::format("{} = {:.4g}\n", key, baseline.*member);
      }
    }
  }
  write_file(course.estimates_file(exercise), text);
}

}  // namespace lab
