#include "grader/cluster/node.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "grader/cluster/queue.h"
#include "grader/course/slurm_settings.h"
#include "grader/support/environment.h"
#include "grader/support/files.h"
#include "grader/support/process/toolchain.h"
#include "grader/support/text.h"

namespace lab {
namespace {

bool is_set(const char* variable) { return !environment_value(variable).empty(); }

}  // namespace

bool belongs_to_cluster() {
  const fs::path sbatch = find_program("sbatch");
  if (sbatch.empty()) return false;
  std::error_code error;
  const std::vector<fs::path> usual = {"/etc/slurm/slurm.conf", "/etc/slurm-llnl/slurm.conf",
                                       "/run/slurm/conf/slurm.conf",
                                       fs::canonical(sbatch, error).parent_path() / "../etc/slurm.conf"};
  return is_set("SLURM_CONF") || is_set("SLURM_CONF_SERVER") ||
         std::any_of(usual.begin(), usual.end(), [&](const fs::path& file) { return fs::exists(file, error); });
}

bool is_in_job() {
  // Not SLURM_JOB_ID, which salloc sets in a shell that is still on the login node.
  if (is_set("SLURMD_NODENAME")) return true;
  // ssh to the node of one's job sets no variable, but lands in the job's control group.
  std::string groups;
  std::getline(std::ifstream("/proc/self/cgroup"), groups, '\0');
  return contains(groups, "slurm") && contains(groups, "/step_");
}

bool job_asked_for_gpu() {
  return is_set("LAB_JOB_NEEDS_GPU") || is_set("SLURM_JOB_GPUS") || is_set("SLURM_STEP_GPUS") ||
         std::atoi(environment_value("SLURM_GPUS_ON_NODE").c_str()) > 0;
}

void warn_on_login_node(const fs::path& course, const std::string& work) {
  if (is_in_job() || !belongs_to_cluster() || !load_slurm_settings(course).login_warning) return;
  tell(
      fmt::format("this looks like a login node, which everyone shares. {} is heavy work: add --slurm to send it to "
                  "a compute node.",
                  work));
}

}  // namespace lab
