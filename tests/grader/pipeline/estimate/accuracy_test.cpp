// Compares the estimates with a GPU's measured times, and prints the figures that docs/student/estimate.md gives.
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "tests/grader/pipeline/estimate/program.h"
#include "tests/grader/support.h"

namespace lab {
namespace {

fs::path path_of(const fs::path& file) { return installation().course / "tests/grader/pipeline/estimate" / file; }

std::map<std::string, std::vector<double>> measured_times(const fs::path& table) {
  std::map<std::string, std::vector<double>> times;
  std::ifstream rows(table);
  std::string file;
  std::getline(rows, file);
  for (double launch = 0, us = 0; rows >> file >> launch >> us;) times[file].push_back(us);
  return times;
}

struct LaunchTime {
  std::string file;
  size_t launch = 0;
  double measured = 0;
  double estimated = 0;
};

std::vector<LaunchTime> launch_times(const fs::path& folder, const std::string& gpu) {
  std::vector<LaunchTime> times;
  for (const auto& [file, measured] : measured_times(path_of(folder / (gpu + ".tsv")))) {
    const std::vector<emu::Launch> launches = EstimatedProgram(folder / file, gpu).run().launches;
    for (size_t i = 0; i < measured.size(); ++i) times.push_back({file, i, measured[i], launches.at(i).estimate.us});
  }
  return times;
}

void expect_accuracy(const std::vector<LaunchTime>& times) {
  std::vector<double> factors;  // By which each estimate is too high or too low.
  double pairs = 0;             // Of one program's launches, that differ by more than 30%.
  double pairs_in_order = 0;
  for (const LaunchTime& one : times) {
    factors.push_back(std::max(one.estimated / one.measured, one.measured / one.estimated));
    for (const LaunchTime& other : times) {
      if (one.file != other.file || one.measured <= 1.3 * other.measured) continue;
      ++pairs;
      pairs_in_order += one.estimated > other.estimated ? 1 : 0;
    }
  }
  std::ranges::sort(factors);
  const double median_error = factors[factors.size() / 2] - 1;
  const double near = 1.0 * (std::ranges::upper_bound(factors, 2) - factors.begin()) / factors.size();
  const double in_order = pairs_in_order / pairs;
  fmt::print(
      "{} launches: median error {:.1f}%, {:.1f}% within a factor of 2, the worst {:.1f}; {} of {} pairs in order\n",
      factors.size(), 100 * median_error, 100 * near, factors.back(), pairs_in_order, pairs);
  EXPECT_LE(median_error, 0.2);
  EXPECT_GE(near, 0.9);
  EXPECT_GE(in_order, 0.95);
}

TEST(SlowAccuracy, OnTheProgramsThatShapedTheModel) {
  const std::vector<LaunchTime> times = launch_times("tuning", "h200");
  ASSERT_GE(times.size(), 60U);
  expect_accuracy(times);
}

TEST(SlowAccuracy, OnProgramsThatItHadNotSeen) {
  std::vector<LaunchTime> times = launch_times("held_out", "h100");
  ASSERT_GE(times.size(), 60U);
  expect_accuracy(times);

  std::ifstream twins(path_of("held_out/twins.txt"));
  for (std::string line; std::getline(twins, line);)
    std::erase_if(times, [&](const LaunchTime& one) { return line == fmt::format("{} {}", one.file, one.launch); });
  ASSERT_EQ(times.size(), 30U) << "launches with no twin in the tuning set";
  expect_accuracy(times);
}

}  // namespace
}  // namespace lab
