// Running one command of the lab on a compute node, as if it ran here.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lab {

struct NodeCommand {
  std::filesystem::path course;
  std::vector<std::string> words;  ///< What follows `lab`: a command's name, then its arguments.
  bool wants_gpu = true;
  std::vector<std::filesystem::path> inputs;   ///< The job stops at once unless the node shares these,
  std::vector<std::filesystem::path> outputs;  ///< and these, which need not exist yet.
  std::filesystem::path standard_input;        ///< None if empty.
  size_t columns = 0;                          ///< The width of the terminal that shows both streams; 0 if none does.
};

/// Submits slurm/COMMAND.sbatch, or slurm/command.sbatch for a command with no script of its own. Passes on the job's
/// two streams as they grow, and returns its exit status. However else this ends, the job is cancelled.
int run_on_node(const NodeCommand& command);

}  // namespace lab
