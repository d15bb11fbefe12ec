// Compares the estimates with a GPU's measured times, and prints the figures that docs/student/estimate.md gives.
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "tests/grader/pipeline/estimate/program.h"
#include "tests/grader/support.h"

namespace lab {
namespace {

std::map<std::string, std::vector<double>> measured_times(const fs::path& table) {
  std::map<std::string, std::vector<double>> times;
  std::ifstream rows(table);
  std::string file;
  std::getline(rows, file);
  for (double launch = 0, us = 0; rows >> file >> launch >> us;) times[file].push_back(us);
  return times;
}

struct Accuracy {
  std::vector<double> factors;  ///< By which each estimate is too high or too low.
  double pairs = 0;             ///< Of one program's launches, that differ by more than 30%.
  double pairs_in_order = 0;

  void add(const std::vector<double>& measured, const std::vector<emu::Launch>& launches) {
    for (size_t i = 0; i < measured.size(); ++i) {
      const double estimated = launches.at(i).estimate.us;
      factors.push_back(std::max(estimated / measured[i], measured[i] / estimated));
      for (size_t j = 0; j < measured.size(); ++j) {
        if (measured[i] <= 1.3 * measured[j]) continue;
        ++pairs;
        pairs_in_order += estimated > launches.at(j).estimate.us ? 1 : 0;
      }
    }
  }
};

void expect_accuracy(const std::string& folder, const std::string& gpu) {
  Accuracy accuracy;
  for (const auto& [file, measured] :
       measured_times(installation().course / "tests/grader/pipeline/estimate" / folder / (gpu + ".tsv")))
    accuracy.add(measured, EstimatedProgram(fs::path(folder) / file, gpu).run().launches);
  std::vector<double>& factors = accuracy.factors;
  ASSERT_GE(factors.size(), 60U);
  std::ranges::sort(factors);
  const double median_error = factors[factors.size() / 2] - 1;
  const double near = 1.0 * (std::ranges::upper_bound(factors, 2) - factors.begin()) / factors.size();
  const double in_order = accuracy.pairs_in_order / accuracy.pairs;
  fmt::print(
      "{} launches: median error {:.1f}%, {:.1f}% within a factor of 2, the worst {:.1f}; {} of {} pairs in order\n",
      factors.size(), 100 * median_error, 100 * near, factors.back(), accuracy.pairs_in_order, accuracy.pairs);
  EXPECT_LE(median_error, 0.2);
  EXPECT_GE(near, 0.9);
  EXPECT_GE(in_order, 0.95);
}

TEST(SlowAccuracy, OnTheProgramsThatShapedTheModel) { expect_accuracy("tuning", "h200"); }
TEST(SlowAccuracy, OnProgramsThatItHadNotSeen) { expect_accuracy("held_out", "h100"); }

}  // namespace
}  // namespace lab
