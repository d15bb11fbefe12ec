// What kind of machine the lab is running on: a cluster's login node, a node in a job, or neither.
#pragma once

#include <filesystem>
#include <string>

namespace lab {

/// Slurm's programs alone prove little: a laptop may have them installed, with no cluster to talk to.
bool belongs_to_cluster();

bool is_in_job();

/// Whether this is a job that asked for a GPU. If so, the emulator must not take its place unless told to.
bool job_asked_for_gpu();

/// `work` starts a sentence, as in "Grading a class". It asks nothing of Slurm, so it costs no time.
void warn_on_login_node(const std::filesystem::path& course, const std::string& work);

}  // namespace lab
