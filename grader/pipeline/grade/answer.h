// An answer to an exercise, and the limits under which it is built and run.
#pragma once

#include <optional>

#include "grader/course/course.h"
#include "grader/pipeline/compile/build.h"
#include "grader/pipeline/judge/judge.h"

namespace lab {

/// In cells. A larger case would keep a student waiting in the -G build, and more so in a trace.
inline constexpr size_t kLargestSmallCase = 20'000;

struct Answer {
  const Course& course;
  const Assignment& assignment;
  Source source;

  [[nodiscard]] const Exercise& exercise() const { return *assignment.exercise; }
};

ProcessLimits compile_limits(const Course& course);
ProcessLimits run_limits(const Course& course, unsigned cpu_seconds);

/// Enough for one thread that does the whole case alone. The emulator gets through the fixed part in under a second.
uint64_t max_steps(const Exercise& exercise, const Case& test);

/// A result that says whose it is, and no more.
ExerciseResult blank_result(const Answer& answer);

/// `result`, with the verdict and the findings of `failure`.
ExerciseResult with_failure(ExerciseResult result, const Failure& failure);

/// Whether the answer is still the starter.
bool is_unattempted(const Answer& answer);

/// `main` names the library that holds the program's main function. `call` is the file that has its call_entry_point.
std::vector<fs::path> harness_archives(const std::string& main, const fs::path& call);

/// An exercise that another course has too may keep stand-ins for that course's headers here.
fs::path compatibility_folder(const Exercise& exercise);

BuildRequest build_request(const Answer& answer, bool emulated, const std::optional<Gpu>& gpu, const std::string& main);
/// The answers to a pipeline's exercises, in the benchmark's order, as one program. It has no harness yet.
BuildRequest pipeline_request(const Course& course, const Benchmark& pipeline, const Rubric& rubric,
                              std::vector<Source> answers, const std::optional<Gpu>& gpu);
Build build_answer(const Answer& answer, bool emulated, const std::optional<Gpu>& gpu);

Trial try_case(const Answer& answer, const Build& build, const Case& test, Mode mode, unsigned cpu_seconds,
               RunOptions options = {});

/// All in one process, one call after another. It ends with the first that does not come back.
std::vector<Trial> try_cases(const Answer& answer, const Build& build, const std::vector<const Case*>& cases, Mode mode,
                             RunOptions options = {});

/// What `lab run` starts from. With no `picture`, it is the exercise's own.
PictureInput picture_input(const Course& course, const Exercise& exercise, const fs::path& picture = {},
                           std::map<std::string, std::string> options = {});

Case picture_case(const Exercise& exercise, const PictureInput& input);

/// Short enough to type again.
uint32_t fresh_seed();

/// The reference case and the seeded ones, from small to large. Those at the limits come last, but for private ones.
std::vector<Case> make_cases(const Course& course, const Exercise& exercise, uint32_t seed);

}  // namespace lab
