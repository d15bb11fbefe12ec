#include "grader/support/process/process.h"

#include <csignal>

#include "tests/grader/support.h"

namespace lab {
namespace {

ProcessResult shell(const std::string& script, ProcessLimits limits = {}) {
  return run_process({.words = {"/bin/sh", "-c", script}, .limits = limits});
}

TEST(Process, CollectsBothStreamsAndTheStatus) {
  const ProcessResult result = shell("echo out; echo error >&2; cat; exit 7");
  EXPECT_EQ(result.output, "out\nerror\n");
  EXPECT_EQ(result.ending, Ending::kExited);
  EXPECT_EQ(result.code, 7);
}

TEST(Process, ArgumentsReachTheProgramAsTheyAre) {
  EXPECT_EQ(run_process({.words = {"/bin/echo", "$HOME; `id` *"}}).output, "$HOME; `id` *\n");
}

TEST(Process, SetsFolderAndEnvironment) {
  const ScratchFolder scratch;
  const ProcessResult result = run_process({.words = {"/bin/sh", "-c", "pwd; echo $ADDED ${HOME-gone}"},
                                            .folder = scratch.path(),
                                            .environment = {{"ADDED", "here"}, {"HOME", ""}}});
  EXPECT_EQ(result.output, scratch.path().string() + "\nhere gone\n");
}

TEST(Process, AProgramThatCannotStartIsOurFailure) { EXPECT_THROW(run_process({.words = {"/no/such"}}), LabError); }

TEST(Process, ReportsTheSignal) {
  const ProcessResult result = shell("kill -SEGV $$");
  EXPECT_EQ(result.ending, Ending::kSignalled);
  EXPECT_EQ(result.code, SIGSEGV);
}

TEST(Process, StopsABusyLoop) { EXPECT_EQ(shell("while :; do :; done", {.cpu_seconds = 1}).ending, Ending::kCpuLimit); }

TEST(SlowProcess, StopsABusyLoopThatIgnoresTheWarning) {
  EXPECT_EQ(shell("trap '' XCPU; while :; do :; done", {.cpu_seconds = 1}).ending, Ending::kCpuLimit);
}

TEST(Process, StopsASleeperThatHasClosedItsOutput) {
  EXPECT_EQ(shell("exec >&- 2>&-; sleep 1000", {.wall_seconds = 1}).ending, Ending::kWallLimit);
}

TEST(Process, StopsAFlood) {
  const ProcessResult result = shell("yes", {.output_bytes = 1000});
  EXPECT_EQ(result.ending, Ending::kOutputLimit);
  EXPECT_EQ(result.output.size(), 1000U);
}

TEST(Process, LimitsMemoryAndFiles) {
  EXPECT_EQ(shell("ulimit -d", {.memory_bytes = 512 * kMegabyte}).output, "524288\n");
  const ScratchFolder scratch;
  const fs::path file = scratch.path() / "big";
  EXPECT_FALSE(shell("yes > " + shell_word(file.string()), {.file_bytes = 4096}).succeeded());
  EXPECT_EQ(fs::file_size(file), 4096U);
}

TEST(Process, LeavesNoChildBehind) {
  // The sleeper holds a lock for as long as it lives.
  const ScratchFolder scratch;
  const std::string lock = shell_word((scratch.path() / "lock").string());
  ASSERT_TRUE(shell("exec 9> " + lock + "; flock 9; sleep 1000 &").succeeded());
  EXPECT_TRUE(shell("flock --timeout 60 " + lock + " true").succeeded());
}

}  // namespace
}  // namespace lab
