// The benchmark's whole path, on a tiny picture and on the emulator. Only the checks matter here, never the times.
#include "grader/bench/measure.h"

#include <gtest/gtest.h>

#include "grader/base/errors.h"
#include "grader/base/installation.h"
#include "grader/base/text.h"

namespace lab {
namespace {

class Measure : public testing::Test {
 protected:
  Measure() {
    benchmark_.trial_size = {3, 4, 4};
    benchmark_.size = {5, 9, 4};
    benchmark_.peer = Peer{.name = "Absent", .libraries = {"no_such_library"}};
    for (const char* file : {"problem_sets/utils.h", "problem_sets/04_greyscale/greyscale.h"}) {
      write_file(course_.folder / file, read_file(installation().course / file, kMegabyte));
    }
    write_file(course_.solution_file(exercise_), solution_);
    write_file(course_.tuned_file(exercise_), solution_);
  }

  /// Writes the solution, with one piece of its text replaced, to `file`.
  void write_variant(const fs::path& file, const std::string& from, const std::string& to) const {
    write_file(file, std::string(solution_).replace(solution_.find(from), from.size(), to));
  }

  [[nodiscard]] BenchRow measure() const {
    return measure_row(course_, benchmark_, std::nullopt, [](const std::string&) {});
  }

  void expect_refusal(const std::string& reason) const {
    try {
      ADD_FAILURE() << "it was timed, at " << measure().solution.median_us;
    } catch (const LabError& error) {
      EXPECT_TRUE(contains(error.what(), reason)) << error.what();
    }
  }

  ScratchFolder scratch_;
  Course course_{.folder = scratch_.path()};
  Benchmark benchmark_ = *select_benchmarks({"greyscale"}).front();
  const Exercise& exercise_ = all_exercises().at("greyscale");
  std::string solution_ = read_file(Course{installation().course}.solution_file(exercise_), kMegabyte);
};

TEST_F(Measure, TimesRightAnswersAndLeavesOutAPeerThatIsNotInstalled) {
  const BenchRow row = measure();
  EXPECT_GT(row.solution.median_us, 0);
  EXPECT_GT(row.tuned.median_us, 0);
  EXPECT_EQ(row.peer_name, "Absent");
  EXPECT_FALSE(row.peer);
}

TEST_F(Measure, RefusesAWrongAnswerBeforeTimingIt) {
  write_variant(course_.solution_file(exercise_), "0.114f", "0.2f");
  expect_refusal("before timing is wrong");
}

TEST_F(Measure, RefusesAnAnswerThatWorksOnlyOnce) {
  write_variant(course_.solution_file(exercise_), "  const dim3 block", "static int n; if (n++) return; dim3 block");
  expect_refusal("after timing is wrong");
}

TEST_F(Measure, AllowsAPeerItsOwnRounding) {
  const fs::path file = scratch_.path() / "rounds.cu";
  write_variant(file, "char>(grey)", "char>(grey + 0.5f)");
  benchmark_.peer = Peer{.name = "Rounds", .source = file.string(), .tolerance = 1};
  EXPECT_TRUE(measure().peer);
}

TEST(Benchmarks, EachHasItsFiles) {
  const Course course{installation().course};
  ASSERT_FALSE(select_benchmarks({}).empty());
  for (const Benchmark* benchmark : select_benchmarks({})) {
    const Exercise& exercise = all_exercises().at(benchmark->exercise);
    EXPECT_TRUE(fs::exists(course.tuned_file(exercise))) << benchmark->name;
    if (!benchmark->peer) continue;
    EXPECT_TRUE(fs::exists(installation().exercises / exercise.folder / benchmark->peer->source)) << benchmark->name;
  }
}

}  // namespace
}  // namespace lab
