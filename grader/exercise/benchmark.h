// A benchmark, as one value. An exercise registers its own, in its own folder; nothing here knows any by name.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/exercise/exercise.h"

namespace lab {

/// Somebody else's implementation, wrapped in the exercise's entry point so that it is timed exactly as ours are.
struct Peer {
  std::string name;
  std::string source;                  ///< In the exercise's folder under grader/exercises.
  std::vector<std::string> libraries;  ///< Of the CUDA toolkit, as for -l. Without them the peer is left out.
  double tolerance = 0;                ///< How far its values may lie from the reference's: it has its own contract.
};

struct Benchmark {
  std::string name;
  std::string exercise;
  std::string work;  ///< In a few words.
  /// What any implementation must read and write. Unless it is several times a GPU's cache, the cache is timed.
  size_t bytes = 0;
  Shape size;        ///< The one that is timed.
  Shape trial_size;  ///< A small one, on which each contender must be right before it is timed.
  std::function<Case(const Exercise&, Random&, Shape)> make_case;
  std::optional<Peer> peer;
};

/// Define one of these, at namespace scope, to add a row to `lab bench`.
struct BenchmarkRegistration {
  explicit BenchmarkRegistration(Benchmark benchmark);
};

/// The benchmarks with these names, or all of them for no names. Throws UsageError for an unknown one.
std::vector<const Benchmark*> select_benchmarks(const std::vector<std::string>& names);

}  // namespace lab
