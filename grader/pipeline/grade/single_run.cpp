#include "grader/pipeline/grade/single_run.h"

#include "grader/pipeline/grade/estimator.h"
#include "grader/pipeline/judge/cost.h"
#include "grader/support/progress_bar.h"

namespace lab {
namespace {

/// Nothing if there is no program to run, and then `result` says why.
std::optional<Build> build_to_run(const Answer& answer, const std::optional<Gpu>& gpu, ExerciseResult& result) {
  if (is_unattempted(answer)) {
    result.verdict = Verdict::kTodo;
    return std::nullopt;
  }
  Build build = build_answer(answer, !gpu, gpu);
  const std::optional<Failure>& failure = build.executable_for(gpu).failure;
  if (!failure) return build;
  result = with_failure(result, *failure);
  return std::nullopt;
}

}  // namespace

PictureRun run_picture(const Answer& answer, const PictureInput& input, const std::optional<Gpu>& gpu) {
  begin_step("Working out the reference", 20);
  PictureRun run{blank_result(answer), reference_display(answer.exercise(), input)};
  begin_step("Compiling", 35);
  const std::optional<Build> build = build_to_run(answer, gpu, run.result);
  if (!build) return run;
  const auto attempt = [&](const Case& test) {
    return try_case(answer, *build, test, gpu ? Mode::kNative : Mode::kOptimised, answer.course.limits.program_seconds);
  };
  begin_step("Running", 70);
  add_answer(answer.exercise(), input, attempt, run.display, run.result);
  return run;
}

ProfileRun run_counted(const Answer& answer, const Case& test, const std::string& gpu) {
  ProfileRun run{blank_result(answer)};
  const std::optional<Build> build = build_to_run(answer, std::nullopt, run.result);
  if (!build) return run;
  Trial trial = try_case(answer, *build, test, Mode::kCounted, answer.course.limits.program_seconds);
  if (trial.has_output()) run.profile = profile_of(locate_launches(trial.execution.launches, *build->workspace));
  conclude_alone(answer.exercise(), std::move(trial), run.result);
  if (run.result.verdict == Verdict::kPass) Estimator(answer, *build, gpu).add_speed(test, run.result);
  return run;
}

}  // namespace lab
