// One round of grading a class is an array and its collecting job. Which tasks go in the next round is decided here,
// from result files alone.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lab {

/// A task is given up when this many of its runs have graded nothing.
inline constexpr unsigned kMostFruitlessRuns = 3;

struct Task {
  size_t answers_left = 0;
  unsigned fruitless_runs = 0;
  bool is_submitted = false;  ///< In this round.
};

struct Round {
  unsigned number = 1;
  bool wants_gpu = false;
  std::vector<Task> tasks;
};

Round first_round(size_t answers, size_t tasks, bool wants_gpu);

/// What follows `ended`. It submits the tasks that are neither done nor given up, but no more than `most`.
Round next_round(const Round& ended, const std::vector<size_t>& answers_left, size_t most);

size_t submitted_count(const Round& round);

/// For --array, as in "0-3,7".
std::string submitted_indices(const Round& round);

void save_round(const std::filesystem::path& folder, const Round& round);
Round load_round(const std::filesystem::path& folder);

}  // namespace lab
