#include "grader/support/process/worker.h"

#include <grp.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>

#include "grader/support/errors.h"
#include "grader/support/process/process.h"
#include "grader/support/process/spawn.h"

namespace lab {
namespace {

using Clock = std::chrono::steady_clock;

/// For a worker that is told to stop, to end what it has started.
constexpr std::chrono::seconds kGrace{2};

bool give_up_rights(uid_t user) {
  const bool is_plain =
      geteuid() != 0 || user == 0 || (setgroups(0, nullptr) == 0 && setgid(user) == 0 && setuid(user) == 0);
  // Not dumpable means closed to debuggers and in /proc, even for the same user.
  return is_plain && prctl(PR_SET_DUMPABLE, 0) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_PDEATHSIG, SIGTERM) == 0;
}

/// It leaves by _exit, so that nothing of the parent's is destroyed twice.
[[noreturn]] void work_and_exit(const std::function<std::string()>& work, uid_t user, int pipe) {
  try {
    if (!give_up_rights(user)) throw LabError("root's rights could not be given up.");
    const std::string text = work();
    FILE* stream = fdopen(pipe, "w");
    _exit(stream != nullptr && fwrite(text.data(), 1, text.size(), stream) == text.size() && fflush(stream) == 0 ? 0
                                                                                                                 : 1);
  } catch (const Interrupted&) {
    _exit(1);
  } catch (const std::exception& error) {
    (void)std::fprintf(stderr, "lab: %s\n", error.what());
    _exit(1);
  }
}

/// Returns whether the worker closed the pipe in time.
bool read_until(int pipe, Deadline deadline, std::string& text) {
  constexpr int kPollMilliseconds = 50;
  while (Clock::now() < deadline) {
    throw_if_interrupted();
    pollfd ready{pipe, POLLIN, 0};
    if (poll(&ready, 1, kPollMilliseconds) <= 0) continue;
    std::array<char, 4096> chunk{};
    const ssize_t count = read(pipe, chunk.data(), chunk.size());
    if (count <= 0) return true;
    text.append(chunk.data(), count);
  }
  return false;
}

}  // namespace

WorkerResult run_worker(const std::function<std::string()>& work, uid_t user, Deadline deadline) {
  Pipe pipe;
  const pid_t worker = fork();
  if (worker < 0) throw LabError("No process could be started.");
  if (worker == 0) work_and_exit(work, user, pipe.write_end());
  pipe.close_write_end();

  std::string text;
  const bool is_late = !read_until(pipe.read_end(), deadline, text);
  if (is_late) {
    kill(worker, SIGTERM);
    if (!read_until(pipe.read_end(), Clock::now() + kGrace, text)) kill(worker, SIGKILL);
  }
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(worker, &status, 0));
  if (WIFEXITED(status) && WEXITSTATUS(status) == 0) return {text};
  return {.is_late = is_late};
}

}  // namespace lab
