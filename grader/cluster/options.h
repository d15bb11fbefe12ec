// The settings as options for sbatch and srun. On the command line they win over a script's own #SBATCH lines.
#pragma once

#include <string>
#include <vector>

#include "grader/course/slurm_settings.h"

namespace lab {

/// For a script that asks for one GPU unless told otherwise.
std::vector<std::string> job_options(const SlurmSettings& settings, bool wants_gpu);

/// For slurm/class.sbatch, which asks for none.
std::vector<std::string> class_options(const SlurmSettings& settings, bool wants_gpu);

/// For a shell on a GPU node. The time is left out, because the setting is for jobs that nobody sits at.
std::vector<std::string> shell_options(const SlurmSettings& settings);

}  // namespace lab
