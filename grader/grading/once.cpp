#include "grader/grading/once.h"

#include "grader/judge/cost.h"

namespace lab {

SingleRun run_once(const Answer& answer, const Case& test, Mode mode, const std::optional<Gpu>& gpu) {
  SingleRun run{blank_result(answer)};
  if (is_unattempted(answer)) {
    run.result.verdict = Verdict::kTodo;
    return run;
  }
  const Build build = build_answer(answer, mode != Mode::kNative, gpu);
  if (const auto& failure = (mode == Mode::kNative ? build.native : build.emulated).failure) {
    run.result.verdict = failure->verdict;
    run.result.findings = failure->findings;
    return run;
  }

  std::vector<Trial> trials;
  trials.push_back(try_case(answer, build, test, mode, answer.course.limits.program_seconds));
  conclude(answer.exercise(), trials, run.result);
  run.result.context = test.description;
  run.result.smallest_failure.reset();
  run.trial = std::move(trials.front());
  if (mode == Mode::kCounted) run.profile = profile_of(locate_launches(run.trial.execution.launches, *build.workspace));
  return run;
}

}  // namespace lab
