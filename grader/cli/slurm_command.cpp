#include "grader/cli/slurm_command.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "grader/cli/common.h"
#include "grader/cli/on_demand.h"
#include "grader/cluster/job.h"
#include "grader/cluster/node.h"
#include "grader/cluster/options.h"
#include "grader/output/style.h"
#include "grader/support/errors.h"
#include "grader/support/installation.h"

namespace lab {
namespace {

std::vector<std::string> values_of(const CommandLine& line, const std::string& option) {
  const auto found = line.given.find(option);
  return found == line.given.end() ? std::vector<std::string>() : found->second;
}

void find_paths(const CommandLine& line, NodeCommand& command) {
  const std::set<std::string> outputs = {"--output", "--json", "--report"};
  const std::set<std::string> inputs = {"file", "picture", "--source", "-I"};
  std::error_code error;
  for (const auto& [option, values] : line.given) {
    for (const std::string& value : values) {
      if (value.empty()) continue;
      if (outputs.contains(option)) {
        command.outputs.emplace_back(value);
      } else if (fs::exists(value, error)) {  // An exercise's own options name files too.
        command.inputs.emplace_back(value);
      } else if (inputs.contains(option)) {
        throw UsageError(fmt::format("{} does not exist.", value));
      }
    }
  }
  for (auto word = std::find(line.words.begin(), line.words.end(), "--"); word != line.words.end(); ++word) {
    if (fs::is_regular_file(*word, error)) command.inputs.emplace_back(*word);
  }
}

/// The file in `< FILE`. A job starts later and elsewhere, so it can be given nothing else.
fs::path standard_input() {
  const fs::path input = "/proc/self/fd/0";
  std::error_code error;
  if (fs::is_fifo(input, error)) note("A job cannot read a pipe. If the program needs input, give it as < FILE.");
  return fs::is_regular_file(input, error) ? fs::canonical(input, error) : fs::path();
}

}  // namespace

int submit_command(const CommandLine& line) {
  const Course course = load_course(course_folder());
  const std::string& name = line.words.front();
  for (const std::string& exercise : values_of(line, "exercise")) (void)course.find(exercise);
  if (name == "bench") (void)on_demand<SpeedCommands>().select(course, values_of(line, "name"));

  build_part("lab_parts");  // A compute node may lack the tools for that.
  NodeCommand command{course.folder, line.words};
  const auto dashes = std::find(command.words.begin(), command.words.end(), "--");
  const auto is_flag = [](const std::string& word) { return word == "--slurm" || word.starts_with("--slurm="); };
  command.words.erase(std::remove_if(command.words.begin(), dashes, is_flag), dashes);
  command.wants_gpu =
      values_of(line, "--backend") != std::vector<std::string>{"emulator"} && !line.given.contains("--counters");
  find_paths(line, command);
  if (name == "exec") command.standard_input = standard_input();
  if (!command.standard_input.empty()) command.inputs.push_back(command.standard_input);
  if (isatty(STDOUT_FILENO) != 0 && isatty(STDERR_FILENO) != 0) command.columns = style_for(STDOUT_FILENO).width;
  if (job_asked_for_gpu()) note("You are in a job that has a GPU. To use that one, leave --slurm out.");
  return run_on_node(command);
}

void warn_if_heavy(const CommandLine& line) {
  constexpr size_t kFewExercises = 3;
  const std::string& name = line.words.front();
  const size_t exercises = values_of(line, "exercise").size();
  if (name == "run" || name == "exec" || name == "doctor" ||
      (name == "grade" && exercises > 0 && exercises <= kFewExercises))
    return;
  warn_on_login_node(course_folder(), name == "grade" ? "Grading many exercises" : fmt::format("`lab {}`", name));
}

int slurm_options_command(const SlurmOptionsArguments& arguments) {
  const SlurmSettings settings = load_slurm_settings(course_folder());
  const std::map<std::string, std::vector<std::string>> words = {{"sbatch", job_options(settings, true)},
                                                                 {"class", class_options(settings, false)},
                                                                 {"srun", shell_options(settings)},
                                                                 {"module", settings.modules}};
  for (const std::string& word : words.at(arguments.program)) print(word + "\n");
  return kAllPassed;
}

}  // namespace lab
