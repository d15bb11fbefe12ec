#include "grader/support/process/spawn.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include "grader/support/errors.h"

namespace lab {
namespace {

/// Between SIGXCPU and SIGKILL, for the emulator to find out which line was running.
constexpr unsigned kGraceSeconds = 2;

[[noreturn]] void fail(const std::string& what, int error) {
  throw LabError("Cannot start " + what + ": " + std::generic_category().message(error) + ".");
}

std::vector<std::string> environment_of(const Command& command) {
  std::vector<std::string> variables;
  for (char** entry = environ; command.inherits_environment && *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    if (!command.environment.contains(variable.substr(0, variable.find('=')))) variables.push_back(variable);
  }
  for (const auto& [name, value] : command.environment) {
    if (!value.empty()) variables.emplace_back(name).append("=").append(value);
  }
  return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1, nullptr);
  std::transform(strings.begin(), strings.end(), pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

/// A site's own lower limit stays in force.
bool lower_limit(decltype(RLIMIT_CPU) resource, rlim_t soft, rlim_t hard) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0) return false;
  limit = {std::min(soft, limit.rlim_max), std::min(hard, limit.rlim_max)};
  return setrlimit(resource, &limit) == 0;
}

bool apply(const ProcessLimits& limits) {
  // RLIMIT_DATA, because NVIDIA's driver reserves far more address space than it uses and RLIMIT_AS would stop it.
  return lower_limit(RLIMIT_CORE, 0, 0) &&
         (limits.cpu_seconds == 0 || lower_limit(RLIMIT_CPU, limits.cpu_seconds, limits.cpu_seconds + kGraceSeconds)) &&
         (limits.memory_bytes == 0 || lower_limit(RLIMIT_DATA, limits.memory_bytes, limits.memory_bytes)) &&
         (limits.file_bytes == 0 || lower_limit(RLIMIT_FSIZE, limits.file_bytes, limits.file_bytes));
}

bool capture_streams(int output) {
  const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
  return setpgid(0, 0) == 0 && dup2(nothing, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
         dup2(output, STDERR_FILENO) >= 0;
}

/// Runs in the child of a process with threads, so it must not allocate.
bool prepare_child(const Command& command, int output) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  return (command.streams == Streams::kShared || capture_streams(output)) &&
         (command.folder.empty() || chdir(command.folder.c_str()) == 0) && apply(command.limits);
}

}  // namespace

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("a process", errno);
  read_end_ = ends[0];
  write_end_ = ends[1];
}

Pipe::~Pipe() {
  close(read_end_);
  close_write_end();
}

void Pipe::close_write_end() {
  if (write_end_ >= 0) close(write_end_);
  write_end_ = -1;
}

pid_t spawn(const Command& command, int output) {
  std::vector<std::string> words = command.words;
  std::vector<std::string> variables = environment_of(command);
  const std::vector<char*> argv = pointers_to(words);
  const std::vector<char*> envp = pointers_to(variables);

  // The child sends errno if it fails; a successful exec closes the pipe with nothing sent.
  Pipe failure;
  const pid_t child = fork();
  if (child < 0) fail(words.front(), errno);
  if (child == 0) {
    if (prepare_child(command, output)) execve(argv[0], argv.data(), envp.data());
    const int error = errno;
    _exit(write(failure.write_end(), &error, sizeof error) > 0 ? 126 : 127);
  }

  failure.close_write_end();
  int error = 0;
  if (TEMP_FAILURE_RETRY(read(failure.read_end(), &error, sizeof error)) <= 0) return child;
  waitpid(child, nullptr, 0);
  fail(words.front(), error);
}

}  // namespace lab
