// Which of the user's files a compute node can see. Only the node can tell, so the job is given a list to check.
#pragma once

#include <filesystem>
#include <vector>

namespace lab {

/// Warns of the first path that lies in a temporary folder, so that the user need not queue to find out.
void warn_of_temporary_paths(const std::vector<std::filesystem::path>& paths);

/// Writes the list that slurm/job.sh checks. A node may have its own folder of an output's name, where results would
/// be lost. So a hidden file stands in each doubtful folder for as long as this object lives.
class SharedPaths {
 public:
  SharedPaths(const std::filesystem::path& job_folder, const std::vector<std::filesystem::path>& inputs,
              const std::vector<std::filesystem::path>& outputs);
  SharedPaths(const SharedPaths&) = delete;
  SharedPaths& operator=(const SharedPaths&) = delete;
  ~SharedPaths();

 private:
  std::vector<std::filesystem::path> witnesses_;
};

}  // namespace lab
