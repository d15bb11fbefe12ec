#include "grader/exercise/benchmark.h"

#include <algorithm>

#include "grader/base/errors.h"
#include "grader/base/text.h"

namespace lab {
namespace {

std::map<std::string, Benchmark>& registry() {
  static std::map<std::string, Benchmark> benchmarks;
  return benchmarks;
}

}  // namespace

BenchmarkRegistration::BenchmarkRegistration(Benchmark benchmark) {
  const std::string name = benchmark.name;
  if (!registry().emplace(name, std::move(benchmark)).second) throw LabError("Two benchmarks are named " + name + ".");
}

std::vector<const Benchmark*> select_benchmarks(const std::vector<std::string>& names) {
  std::vector<std::string> known;
  std::vector<const Benchmark*> selected;
  for (const auto& [name, benchmark] : registry()) {
    known.push_back(name);
    if (names.empty() || std::ranges::find(names, name) != names.end()) selected.push_back(&benchmark);
  }
  for (const std::string& name : names) {
    if (!registry().contains(name)) {
      throw UsageError("There is no benchmark named " + name + ". These have one: " + joined(known, ", ") + ".");
    }
  }
  return selected;
}

}  // namespace lab
