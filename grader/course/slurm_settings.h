// What jobs ask of a cluster: the [slurm] table of course.toml, and over it that of the user's own file.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lab {

/// Each text is one word that means nothing to a shell. An empty one leaves the choice to the job script or the site.
struct SlurmSettings {
  std::string partition;
  std::string cpu_partition;  ///< For jobs that need no GPU.
  std::string account;
  std::string qos;
  std::string reservation;
  std::string constraint;
  std::string time;
  std::string class_time;
  std::string gres;  ///< At most one of gres and gpus is set.
  std::string gpus;
  std::string cpus;
  std::string memory;
  std::vector<std::string> modules;
  unsigned answers_per_task = 20;
  unsigned tasks_at_once = 8;
  bool login_warning = true;
};

/// It need not exist.
std::filesystem::path user_settings_file();

/// Throws UsageError, with the file and the line, for any mistake.
SlurmSettings load_slurm_settings(const std::filesystem::path& course_folder);

}  // namespace lab
