#include "grader/pipeline/judge/judge.h"

#include <algorithm>
#include <utility>

#include "grader/pipeline/judge/at_limit.h"
#include "grader/pipeline/judge/causes.h"
#include "grader/pipeline/judge/ending.h"
#include "grader/pipeline/judge/rules.h"
#include "grader/pipeline/judge/views.h"
#include "grader/support/text.h"

namespace lab {
namespace {

/// A pattern is surest in the largest random case: a picture's neighbours are too alike, and extremes too special.
const Trial& most_telling(const std::vector<Trial>& trials) {
  const auto rank = [](const Trial& trial) {
    const bool is_random = trial.test->name != kReferenceCase && trial.test->group != group::kExtremes;
    return std::tuple(trial.verdict == Verdict::kWrong, is_random, trial.test->size());
  };
  return *std::max_element(trials.begin(), trials.end(),
                           [&](const Trial& a, const Trial& b) { return rank(a) < rank(b); });
}

Finding cause_of(const Exercise& exercise, const Trial& trial) {
  if (trial.test->is_enlarged()) return wrong_at_limit(trial);
  Finding cause = diagnose(exercise, trial.evidence());
  if (trial.execution.mode != Mode::kNative && trial.execution.launches.empty()) {
    cause.advice = "No kernel was launched. A launch is written name<<<blocks, threads>>>(arguments).";
  }
  return cause;
}

void add_new_warnings(const Trial& trial, std::vector<Finding>& findings) {
  for (const Finding& finding : trial.findings) {
    const auto repeats = [&](const Finding& known) {
      return known.kind == finding.kind && known.location == finding.location;
    };
    if (finding.severity == Severity::kWarning && std::none_of(findings.begin(), findings.end(), repeats)) {
      findings.push_back(finding);
    }
  }
}

std::string printed_by(const Trial& trial) {
  constexpr size_t kKept = 32 * kKilobyte;
  const std::string& output = trial.execution.process.output;
  if (output.size() <= 2 * kKept) return printable(output);
  return printable(output.substr(0, kKept) +
                   "\n(The middle is not kept. Print less, or from one thread, or use lab trace.)\n" +
                   output.substr(output.size() - kKept));
}

}  // namespace

Trial judge_case(const Exercise& exercise, const Case& test, JobRun run) {
  // A warning at no line is about the harness's own copy of an unfinished output, which the comparison explains better.
  std::erase_if(run.execution.findings, [](const Finding& finding) {
    return finding.kind == "uninitialized" && finding.severity == Severity::kWarning && finding.location.file.empty();
  });
  if (std::optional<Failure> failure = judge_ending(run)) {
    return {&test, std::move(run.execution), failure->verdict, std::move(failure->findings)};
  }
  Trial trial{.test = &test, .findings = run.execution.findings, .timing = std::move(run.timing)};
  trial.execution = std::move(run.execution);
  const std::optional<Finding> changed = changed_input(test, run.arrays);
  for (size_t judged = 0; judged < test.outputs() && std::ranges::count(trial.wrong, true) == 0; ++judged) {
    const std::shared_ptr<Case> other = judged > 0 ? std::make_shared<Case>(test) : nullptr;
    if (other) other->judged = judged;
    const Case& view = other ? *other : test;
    Expected expected = exercise.reference(view);
    Array output = std::move(run.arrays[view.output_index()]);
    // Of an enlarged output, only the corners come back.
    if (view.is_enlarged()) copy_corners(view.output(), std::exchange(output, expected.best), output);
    CellMask wrong = exercise.compare(view, expected, output);
    if (judged > 0 && std::ranges::count(wrong, true) == 0) continue;
    trial.expected = std::move(expected);
    trial.output = std::move(output);
    trial.wrong = std::move(wrong);
    trial.other_output = other;
    if (judged > 0) trial.execution.writers = {};
  }
  if (changed) {
    trial.verdict = Verdict::kRule;
    trial.findings.insert(trial.findings.begin(), *changed);
  } else if (std::find(trial.wrong.begin(), trial.wrong.end(), true) != trial.wrong.end()) {
    trial.verdict = Verdict::kWrong;
  }
  return trial;
}

void conclude(const Exercise& exercise, const std::vector<Trial>& trials, ExerciseResult& result) {
  // Extreme values are hard to read, so a wrong output is shown on ordinary ones where a small case has them.
  const Trial& worst = *std::ranges::min_element(trials, {}, [](const Trial& trial) {
    constexpr size_t kSmall = 1000;
    const bool is_wrong = trial.verdict == Verdict::kWrong;
    return std::tuple(trial.verdict, is_wrong && trial.test->size() > kSmall,
                      is_wrong && trial.test->size() <= kSmall && trial.test->group == group::kExtremes);
  });
  const Trial& telling = worst.verdict == Verdict::kWrong ? most_telling(trials) : worst;
  result.verdict = worst.verdict;
  result.findings = telling.findings;
  if (telling.cause || worst.verdict == Verdict::kWrong)
    result.findings.insert(result.findings.begin(), telling.cause ? *telling.cause : cause_of(exercise, telling));

  for (const Trial& trial : trials) {
    result.cases.push_back({trial.test->name, std::string(trial.test->group), trial.verdict});
    add_new_warnings(trial, result.findings);
    if (result.printed.empty()) result.printed = printed_by(trial);
  }
  if (worst.verdict == Verdict::kPass) return;

  result.context = telling.test->description;
  result.printed = printed_by(worst);
  result.smallest_failure = FailingCase{worst.test->name, worst.test->description};
  result.smallest_failure->fails_alone = !worst.cause || worst.cause->kind != kRepeatedCall;
  if (worst.verdict == Verdict::kWrong && !worst.test->is_enlarged())
    result.smallest_failure->cells = cell_view(worst.evidence());
}

void conclude_alone(const Exercise& exercise, Trial trial, ExerciseResult& result) {
  std::vector<Trial> trials;
  trials.push_back(std::move(trial));
  conclude(exercise, trials, result);
  result.context = trials.front().test->description;
  result.smallest_failure.reset();
}

}  // namespace lab
