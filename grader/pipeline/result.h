// The last stage's model: all that is known about a grading, ready to be shown in any format.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "emulator/report/report.h"
#include "grader/pipeline/speed.h"
#include "grader/support/finding.h"

namespace lab {

/// A few cells of one buffer, as text, row by row.
struct CellTable {
  std::string name;
  std::vector<std::vector<std::string>> rows;
};

/// The cells around the first wrong one: of the inputs, of the expected output, and last of the answer's output.
struct CellView {
  size_t first_row = 0;
  size_t first_col = 0;
  bool is_list = false;
  std::vector<CellTable> tables;
  std::vector<std::vector<bool>> wrong;
};

/// A sentence; or, with a location, a line that a thread ran and its values there.
struct StoryLine {
  std::string text;
  Location location;
};

struct FailingCase {
  std::string name;
  std::string description;
  std::optional<CellView> cells;
  std::string replay;  ///< A command.
  bool fails_alone = true;
  std::vector<StoryLine> story;  ///< How its first wrong element got its value, or a thread its bad address.

  /// What to add to a command that grades, to see this failure again.
  [[nodiscard]] std::string case_option() const { return fails_alone ? " --case " + name : ""; }
};

struct CaseResult {
  std::string name;
  std::string group;
  Verdict verdict = Verdict::kPass;
};

struct EfficiencyMark {
  std::string name;
  std::string unit;
  double value = 0;
  double limit = 0;
  double score = 0;
  double max_score = 0;
};

struct ExerciseResult {
  std::string name;
  std::string source;
  std::string source_hash;
  Verdict verdict = Verdict::kError;
  double score = 0;
  double max_score = 0;  ///< Zero when the run was not for marks.
  std::string context;   ///< The case that the findings speak of, as in "a 5 x 3 picture".
  std::vector<Finding> findings;
  std::optional<FailingCase> smallest_failure;
  std::string printed;  ///< By the answer, in its smallest case that failed or printed. Never believed.
  std::vector<CaseResult> cases;
  std::vector<EfficiencyMark> efficiency;
  std::optional<Speed> speed;  ///< Only for a pass. A class's records leave it out.
};

struct Result {
  std::string gpu;  ///< Its name; empty on the emulator.
  uint32_t seed = 0;
  std::vector<ExerciseResult> exercises;
};

struct LineProfile {
  Location location;
  emu::Counters counters;
};

/// All the launches of one kernel. The place and the sizes are those of the first.
struct KernelProfile {
  std::string kernel;
  Location launch;
  std::array<unsigned, 3> grid{};
  std::array<unsigned, 3> block{};
  size_t launches = 0;
  emu::Counters total;
  std::vector<LineProfile> lines;
  uint64_t blocks_checked = 0;  ///< These three are of a single launch, as in emu::Launch.
  bool is_sampled = false;
  bool is_repeat = false;
  emu::LaunchEstimate estimate;
};

struct Profile {
  std::vector<KernelProfile> kernels;
};

}  // namespace lab
