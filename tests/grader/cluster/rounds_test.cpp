#include "grader/cluster/rounds.h"

#include <gtest/gtest.h>

#include <random>

#include "grader/support/errors.h"
#include "grader/support/files.h"

namespace lab {
namespace {

TEST(Rounds, OnlyUnfinishedTasksGoAgain) {
  const Round first = first_round(60, 6, false);
  EXPECT_EQ(submitted_indices(first), "0-5");
  EXPECT_EQ(submitted_indices(next_round(first, {10, 0, 3, 1, 2, 0}, 6)), "0,2-4");
  EXPECT_EQ(submitted_indices(next_round(first, {10, 0, 3, 1, 2, 0}, 2)), "0,2");
  EXPECT_EQ(submitted_count(next_round(first, {0, 0, 0, 0, 0, 0}, 6)), 0U);
}

TEST(Rounds, ATaskThatGradesNothingIsGivenUpAndOneThatProgressesIsNot) {
  Round round = first_round(19, 2, false);
  std::vector<unsigned> runs(2);
  for (size_t left = 10; submitted_count(round) > 0; round = next_round(round, {9, --left}, 2)) {
    for (size_t task = 0; task < runs.size(); ++task) runs[task] += round.tasks[task].is_submitted ? 1 : 0;
  }
  EXPECT_EQ(runs, (std::vector<unsigned>{kMostFruitlessRuns, 10}));
}

TEST(Rounds, HoweverLittleRoomThereIsEachTaskIsDoneOrHasHadItsRuns) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 200; ++trial) {
    const size_t tasks = 1 + random() % 8;
    Round round = first_round(3 * tasks, tasks, false);
    std::vector<size_t> left(tasks, 3);
    std::vector<unsigned> fruitless(tasks);
    for (; submitted_count(round) > 0; round = next_round(round, left, 1 + random() % tasks)) {
      for (size_t task = 0; task < tasks; ++task) {
        if (!round.tasks[task].is_submitted) continue;
        ASSERT_GT(left[task], 0U);
        const bool fails = random() % 2 == 0;
        fruitless[task] += fails ? 1 : 0;
        left[task] -= fails ? 0 : 1;
      }
    }
    for (size_t task = 0; task < tasks; ++task) EXPECT_EQ(left[task] > 0, fruitless[task] == kMostFruitlessRuns);
  }
}

TEST(Rounds, TheRecordIsReadBackAndANewerOneRefused) {
  const ScratchFolder scratch;
  save_round(scratch.path(), next_round(first_round(8, 3, true), {3, 0, 1}, 3));
  const Round round = load_round(scratch.path());
  EXPECT_EQ(round.number, 2U);
  EXPECT_TRUE(round.wants_gpu);
  EXPECT_EQ(submitted_indices(round), "0,2");
  EXPECT_EQ(round.tasks[0].fruitless_runs, 1U);
  EXPECT_EQ(round.tasks[2].answers_left, 1U);

  write_file(scratch.path() / "tasks", "lab-slurm-round format 2\n1 0 1\n1 0 1\n");
  EXPECT_THROW(load_round(scratch.path()), LabError);
}

}  // namespace
}  // namespace lab
