// --slurm for the commands that run on a node as they stand, and `lab slurm-options`.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace lab {

/// A command line that has been accepted.
struct CommandLine {
  std::vector<std::string> words;                         ///< As typed, from the command's name on.
  std::map<std::string, std::vector<std::string>> given;  ///< By the option's name, as in "--output" or "picture".
};

struct SlurmOptionsArguments {
  std::string program = "sbatch";
};

/// Checks what can be checked without queueing, then runs the line in a job.
int submit_command(const CommandLine& line);

void warn_if_heavy(const CommandLine& line);

int slurm_options_command(const SlurmOptionsArguments& arguments);

}  // namespace lab
