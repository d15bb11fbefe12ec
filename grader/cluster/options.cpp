#include "grader/cluster/options.h"

namespace lab {
namespace {

void add(std::vector<std::string>& options, const std::string& name, const std::string& value) {
  if (!value.empty()) options.push_back(name + "=" + value);
}

std::vector<std::string> options_of(const SlurmSettings& settings, bool wants_gpu, const std::string& time) {
  std::vector<std::string> options;
  add(options, "--partition",
      wants_gpu || settings.cpu_partition.empty() ? settings.partition : settings.cpu_partition);
  add(options, "--account", settings.account);
  add(options, "--qos", settings.qos);
  add(options, "--reservation", settings.reservation);
  add(options, "--time", time);
  add(options, "--cpus-per-task", settings.cpus);
  add(options, "--mem", settings.memory);
  if (wants_gpu) {
    add(options, "--constraint", settings.constraint);
    add(options, "--gres", settings.gres);
    add(options, "--gpus", settings.gpus);
  }
  return options;
}

/// For a job that has no #SBATCH line to ask for the GPU.
std::vector<std::string> with_gpu(std::vector<std::string> options, const SlurmSettings& settings) {
  if (settings.gres.empty() && settings.gpus.empty()) options.emplace_back("--gres=gpu:1");
  return options;
}

}  // namespace

std::vector<std::string> job_options(const SlurmSettings& settings, bool wants_gpu) {
  std::vector<std::string> options = options_of(settings, wants_gpu, settings.time);
  if (!wants_gpu || !settings.gpus.empty()) options.emplace_back("--gres=none");  // It undoes the script's line.
  return options;
}

std::vector<std::string> class_options(const SlurmSettings& settings, bool wants_gpu) {
  const std::vector<std::string> options = options_of(settings, wants_gpu, settings.class_time);
  return wants_gpu ? with_gpu(options, settings) : options;
}

std::vector<std::string> shell_options(const SlurmSettings& settings) {
  return with_gpu(options_of(settings, true, ""), settings);
}

}  // namespace lab
