#include "grader/pipeline/grade/answer.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "grader/support/errors.h"
#include "grader/support/installation.h"
#include "grader/support/picture/picture.h"
#include "grader/support/text.h"

namespace lab {

uint64_t max_steps(const Exercise& exercise, const Case& test) {
  constexpr uint64_t kFixed = 10'000'000;
  return kFixed + exercise.instructions_per_cell * test.size();
}

ProcessLimits compile_limits(const Course& course) {
  // nvcc waits for a chain of children, whose time in the queue for a core cannot be seen: be generous.
  const unsigned seconds = course.limits.compile_seconds;
  return {seconds, 10 * seconds, course.limits.memory_mb * kMegabyte, 16 * kMegabyte, 1024 * kMegabyte};
}

ProcessLimits run_limits(const Course& course, unsigned cpu_seconds) {
  return {cpu_seconds, 2 * cpu_seconds + 5, course.limits.memory_mb * kMegabyte, course.limits.output_kb * kKilobyte,
          256 * kMegabyte};
}

ExerciseResult blank_result(const Answer& answer) {
  return {answer.exercise().name(), shown(answer.source.file), fmt::format("{:016x}", fingerprint(answer.source.text))};
}

ExerciseResult with_failure(ExerciseResult result, const Failure& failure) {
  result.verdict = failure.verdict;
  result.findings = failure.findings;
  return result;
}

bool is_unattempted(const Answer& answer) {
  const auto is_answer = [&](const fs::path& file) { return is_same_code(answer.source.text, load_source(file).text); };
  return is_answer(starter_file(answer.exercise())) ||
         std::ranges::any_of(earlier_starters(answer.course, answer.exercise()), is_answer);
}

std::vector<fs::path> harness_archives(const std::string& main, const fs::path& call) {
  const auto archive = [](const std::string& name) { return installation().libraries / ("liblab_" + name + ".a"); };
  return {archive(main), archive("serve"), call, archive("data")};
}

fs::path compatibility_folder(const Exercise& exercise) { return exercise.rubric->path("compatibility"); }

BuildRequest build_request(const Answer& answer, bool emulated, const std::optional<Gpu>& gpu,
                           const std::string& main) {
  const Exercise& exercise = answer.exercise();
  const fs::path problem_set = answer.course.student_file(exercise).parent_path();
  return {.sources = {answer.source},
          .include_folders = {problem_set, problem_set.parent_path()},
          .compatibility_folder = compatibility_folder(exercise),
          .harness = harness_archives(main, exercise.rubric->call_object()),
          .entry_point = exercise.entry_point,
          .emulated = emulated,
          .gpu = gpu,
          .limits = compile_limits(answer.course)};
}

BuildRequest pipeline_request(const Course& course, const Benchmark& pipeline, const Rubric& rubric,
                              std::vector<Source> answers, const std::optional<Gpu>& gpu) {
  BuildRequest request{.sources = std::move(answers),
                       .emulated = !gpu,
                       .checked = false,
                       .optimised = false,
                       .gpu = gpu,
                       .limits = compile_limits(course)};
  for (const std::string& name : pipeline.exercises)
    request.include_folders.push_back(course.student_file(exercise_in(course.folder, name)).parent_path());
  request.include_folders.insert(request.include_folders.end(), {course.folder / "problem_sets", rubric.place.course});
  for (const std::string& glue : pipeline.glue) request.sources.push_back(load_source(rubric.place.course / glue));
  return request;
}

Build build_answer(const Answer& answer, bool emulated, const std::optional<Gpu>& gpu) {
  return build(build_request(answer, emulated, gpu, "harness"));
}

Trial try_case(const Answer& answer, const Build& build, const Case& test, Mode mode, unsigned cpu_seconds,
               RunOptions options) {
  if (options.max_steps == 0) options.max_steps = max_steps(answer.exercise(), test);
  return judge_case(answer.exercise(), test,
                    run_job(build, mode, test.job, run_limits(answer.course, cpu_seconds), options));
}

std::vector<Trial> try_cases(const Answer& answer, const Build& build, const std::vector<const Case*>& cases, Mode mode,
                             RunOptions options) {
  std::vector<const Job*> jobs;
  for (const Case* test : cases) {
    jobs.push_back(&test->job);
    options.max_steps = std::max(options.max_steps, max_steps(answer.exercise(), *test));
  }
  std::vector<Trial> trials;
  for (JobRun& run : run_jobs(build, mode, jobs, run_limits(answer.course, answer.course.limits.case_seconds), options))
    trials.push_back(judge_case(answer.exercise(), *cases[trials.size()], std::move(run)));
  return trials;
}

PictureInput picture_input(const Course& course, const Exercise& exercise, const fs::path& picture,
                           std::map<std::string, std::string> options) {
  exercise.rubric->load_code();
  PictureInput input{
      .pictures = course.pictures().string(), .options = std::move(options), .signature = &exercise.rubric->signature};
  if (!exercise.picture.empty()) {
    input.picture = load_picture(picture.empty() ? course.main_picture(exercise) : picture,
                                 exercise.keeps_alpha ? Alpha::kKeep : Alpha::kDrop);
  } else if (!picture.empty()) {
    throw UsageError(fmt::format("{} draws a picture of its own, and takes none.", exercise.name()));
  }
  return input;
}

Case picture_case(const Exercise& exercise, const PictureInput& input) {
  Case test = exercise.case_from_picture(input);
  test.name = kReferenceCase;
  return test;
}

uint32_t fresh_seed() {
  constexpr uint32_t kSeeds = 1'000'000'000;
  return std::random_device()() % kSeeds;
}

std::vector<Case> make_cases(const Course& course, const Exercise& exercise, uint32_t seed) {
  exercise.rubric->load_code();
  // Each exercise has its own stream, so that its cases do not depend on which others are graded.
  Random random(seed ^ fingerprint(exercise.name()));
  std::vector<Case> cases = exercise.cases(random);
  cases.push_back(picture_case(exercise, picture_input(course, exercise)));
  std::ranges::stable_sort(cases, {}, [](const Case& test) {
    const bool keeps_its_place = test.group == group::kSeries;
    return std::tuple(test.is_private, test.is_enlarged(), keeps_its_place, keeps_its_place ? 0 : test.size());
  });
  return cases;
}

}  // namespace lab
