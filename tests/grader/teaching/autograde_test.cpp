#include "grader/teaching/gradescope/autograde.h"

#include <gtest/gtest.h>

namespace lab {
namespace {

int64_t seconds_for_first(int64_t left, size_t count) {
  const Deadline now{};
  return (fair_deadline(now, now + std::chrono::seconds(left), count) - now) / std::chrono::seconds(1);
}

TEST(Autograde, ASlowAnswerLeavesTimeForTheOthers) {
  EXPECT_EQ(seconds_for_first(540, 1), 540);
  EXPECT_EQ(seconds_for_first(540, 24), 540 - 23 * 20);
  EXPECT_EQ(seconds_for_first(60, 6), 10);
}

}  // namespace
}  // namespace lab
