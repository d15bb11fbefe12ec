// A class as a throttled job array and a collecting job. Both are slurm/class.sbatch, which runs
//   lab class -o FOLDER --task I/N    in each task of the array, with I from 0 to N - 1
//   lab class -o FOLDER --collect     once they have all ended, however they did
#pragma once

#include <filesystem>
#include <functional>

namespace lab {

struct ClassArray {
  std::filesystem::path course;
  std::filesystem::path folder;  ///< The class's results. Jobs' logs and records go in its slurm/.
  size_t answers = 0;            ///< How many are still to be graded. This decides the number of tasks.
  bool wants_gpu = false;
};

/// Throws UsageError while the jobs of an earlier run_array are at work in `folder`, unless this is one.
void refuse_while_array_runs(const std::filesystem::path& folder);

/// Submits the jobs, shows their state, passes on what the collecting job prints, and returns its exit status.
/// Ctrl-C cancels the jobs; a hang-up leaves them to finish.
int run_array(const ClassArray& array);

/// How many of the answers of task `task` of `tasks` still lack a result file.
using AnswersLeft = std::function<size_t(size_t task, size_t tasks)>;

/// The collecting step calls this first. True means that unfinished tasks were submitted again, with a new collecting
/// job, so this one must end with status 0 and write nothing. Always false outside the jobs of run_array.
bool run_unfinished_tasks_again(const std::filesystem::path& course, const AnswersLeft& answers_left);

}  // namespace lab
