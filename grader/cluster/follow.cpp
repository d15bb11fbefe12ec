#include "grader/cluster/follow.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <thread>

#include "grader/support/files.h"
#include "grader/support/process/process.h"
#include "grader/support/text.h"

namespace lab {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr auto kFilePause = 100ms;
constexpr auto kLongestQueuePause = 15s;  // A whole class may be asking the one controller.
constexpr auto kFileServerDelay = 3s;
constexpr int kSignalBase = 128;

struct Stream {
  fs::path file;
  std::FILE* to;
  std::streamoff passed = 0;
};

/// Opens the file afresh each time, because that is when NFS looks for what another machine has written.
void pass_on(Stream& stream) {
  std::ifstream file(stream.file, std::ios::binary);
  file.seekg(stream.passed);
  std::array<char, 65536> chunk{};
  while (file.read(chunk.data(), chunk.size()).gcount() > 0) {
    throw_if_interrupted();
    const auto count = static_cast<size_t>(file.gcount());
    if (std::fwrite(chunk.data(), 1, count, stream.to) != count || std::fflush(stream.to) != 0) {
      throw LabError("The job's output could not be passed on.");
    }
    stream.passed += file.gcount();
  }
}

std::string reason_text(const std::string& reason) {
  if (reason == "None") return "";
  if (reason == "Resources") return ": what it needs is in use";
  if (reason == "Priority") return ": other jobs come first";
  return " (" + reason + ")";
}

/// Slurm takes a job that asks for more than is ever allowed, and leaves it waiting.
void cancel_if_hopeless(const FollowedJob& job, const QueueEntry& entry) {
  if (!entry.is_waiting() || (entry.reason != "PartitionTimeLimit" && !contains(entry.reason, "PerJob"))) return;
  cancel_jobs_named(job.name);
  throw LabError(
      fmt::format("Job {} asked for more than this cluster allows ({}), so it was cancelled. Ask for less "
                  "in the [slurm] settings: see docs/student/slurm.md.",
                  entry.job, entry.reason));
}

/// Empty while the job runs: it speaks for itself.
std::string news_of(const FollowedJob& job, const QueueEntry& own, const std::vector<QueueEntry>& entries) {
  size_t waiting = 0;
  size_t running = 0;
  std::string reason;
  for (const QueueEntry& entry : entries) {
    if (entry.job != job.array || entry.has_ended()) continue;
    cancel_if_hopeless(job, entry);
    ++(entry.is_waiting() ? waiting : running);
    reason = entry.reason;
  }
  cancel_if_hopeless(job, own);
  if (running > 0)
    return fmt::format("array {} has {} running and {} waiting.", job.array, counted(running, "task"), waiting);
  if (waiting > 0) return fmt::format("array {} is waiting{}.", job.array, reason_text(reason));
  if (own.is_waiting()) return fmt::format("job {} is waiting{}.", job.number, reason_text(own.reason));
  return own.state == "SUSPENDED" ? fmt::format("job {} is suspended.", job.number) : "";
}

/// Returns the job's last state if it has ended. Slurm forgets a job some minutes after that.
std::optional<std::string> ask_queue(const FollowedJob& job, std::string& told) {
  std::string news = "the controller does not answer. Still waiting.";
  if (const auto entries = jobs_named(job.name)) {
    const auto own =
        std::find_if(entries->begin(), entries->end(), [&](const auto& one) { return one.job == job.number; });
    if (own == entries->end()) return "forgotten";
    if (own->has_ended()) return own->state;
    news = news_of(job, *own, *entries);
  }
  if (!news.empty() && news != told) tell(news);
  told = news;
  return std::nullopt;
}

bool ended_by_itself(const std::string& state) {
  return state == "COMPLETED" || state == "FAILED" || state == "forgotten";
}

std::string ending_text(const FollowedJob& job, const std::string& state, bool has_spoken) {
  if (state == "CANCELLED") return "was cancelled.";
  if (state == "TIMEOUT")
    return "reached its time limit. The [slurm] settings can raise it: see docs/student/slurm.md.";
  if (state == "OUT_OF_MEMORY")
    return "ran out of memory. The [slurm] settings can ask for more: see docs/student/slurm.md.";
  if (!ended_by_itself(state)) return fmt::format("was ended by the cluster ({}). Try again.", state);
  if (has_spoken) return "ended before the lab had finished.";
  return fmt::format(
      "ended and wrote nothing in {}. Does the node share that folder, and is there room in it? Each "
      "machine usually has a /tmp of its own, so work in your home.",
      job.folder.string());
}

}  // namespace

void direct_output(Submission& submission, const fs::path& folder) {
  // They exist before we look for them, because NFS would remember that they did not.
  for (const char* name : {"stdout", "stderr", "status"}) write_file(folder / name, "");
  submission.options.insert(submission.options.end(),
                            {"--open-mode=append", "--output=" + literal_pattern(folder / "stdout"),
                             "--error=" + literal_pattern(folder / "stderr")});
  submission.environment["LAB_JOB"] = folder.string();
}

std::optional<int> reported_status(const fs::path& folder) {
  int status = 0;
  std::ifstream file(folder / "status");
  return file >> status && file.get() == '\n' ? std::optional(status) : std::nullopt;
}

int follow(const FollowedJob& job) {
  (void)std::signal(SIGPIPE, SIG_IGN);  // When `| head` has had enough, our caller must live to cancel the job.
  Stream errors{job.folder / "stderr", stderr};
  Stream output{job.folder / "stdout", stdout};
  const Clock::time_point start = Clock::now();
  Clock::time_point next_look = start + 500ms;
  std::optional<std::string> ending;
  std::string told;
  for (;; std::this_thread::sleep_for(kFilePause)) {
    throw_if_interrupted();
    const std::optional<int> status = reported_status(job.folder);  // First, so that no output can follow it.
    pass_on(errors);
    pass_on(output);
    // A signal may be the program's own fault or Slurm's doing, and only the queue knows which.
    if (status && (*status < kSignalBase || (ending && ended_by_itself(*ending)))) return *status;

    const Clock::time_point now = Clock::now();
    if (now < next_look) continue;
    if (ending) throw LabError(fmt::format("Job {} {}", job.number, ending_text(job, *ending, errors.passed > 0)));
    ending = ask_queue(job, told);
    if (!ending) {
      next_look = now + std::clamp<Clock::duration>((now - start) / 4, 1s, kLongestQueuePause);
    } else if (ended_by_itself(*ending)) {
      next_look = now + kFileServerDelay;
    }
  }
}

}  // namespace lab
