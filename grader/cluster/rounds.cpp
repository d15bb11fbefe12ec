#include "grader/cluster/rounds.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "grader/support/errors.h"
#include "grader/support/files.h"
#include "grader/support/text.h"

namespace lab {
namespace {

constexpr std::string_view kHeading = "lab-slurm-round format 1";

}  // namespace

Round first_round(size_t answers, size_t tasks, bool wants_gpu) {
  Round round{.wants_gpu = wants_gpu};
  // As `lab class --task` divides them.
  for (size_t task = 0; task < tasks; ++task)
    round.tasks.push_back({(task + 1) * answers / tasks - task * answers / tasks, 0, true});
  return round;
}

Round next_round(const Round& ended, const std::vector<size_t>& answers_left, size_t most) {
  Round round = ended;
  ++round.number;
  for (size_t index = 0; index < round.tasks.size(); ++index) {
    Task& task = round.tasks[index];
    // A task that ran out of time after doing some of its work has not failed.
    if (task.is_submitted && answers_left[index] >= task.answers_left) ++task.fruitless_runs;
    task.answers_left = std::min(task.answers_left, answers_left[index]);
    task.is_submitted = most > 0 && answers_left[index] > 0 && task.fruitless_runs < kMostFruitlessRuns;
    if (task.is_submitted) --most;
  }
  return round;
}

size_t submitted_count(const Round& round) {
  return std::count_if(round.tasks.begin(), round.tasks.end(), [](const Task& task) { return task.is_submitted; });
}

std::string submitted_indices(const Round& round) {
  std::vector<std::string> ranges;
  for (size_t index = 0; index < round.tasks.size(); ++index) {
    if (!round.tasks[index].is_submitted) continue;
    const size_t first = index;
    while (index + 1 < round.tasks.size() && round.tasks[index + 1].is_submitted) ++index;
    ranges.push_back(first == index ? std::to_string(first) : fmt::format("{}-{}", first, index));
  }
  return joined(ranges, ",");
}

void save_round(const fs::path& folder, const Round& round) {
  std::string text = fmt::format("{}\n{} {:d} {}\n", kHeading, round.number, round.wants_gpu, round.tasks.size());
  for (const Task& task : round.tasks) {
    text += fmt::format("{} {} {:d}\n", task.answers_left, task.fruitless_runs, task.is_submitted);
  }
  write_file(folder / "tasks", text);
}

Round load_round(const fs::path& folder) {
  std::ifstream file(folder / "tasks");
  std::string heading;
  Round round;
  size_t count = 0;
  std::getline(file, heading) >> round.number >> round.wants_gpu >> count;
  for (Task task; file >> task.answers_left >> task.fruitless_runs >> task.is_submitted;) round.tasks.push_back(task);
  if (heading != kHeading || count == 0 || round.tasks.size() != count) {
    throw LabError(fmt::format("{} is damaged, or from a newer lab.", shown(folder / "tasks")));
  }
  return round;
}

}  // namespace lab
