// The commands that time kernels, or estimate their times: `bench`, `sweep` and `estimates`.
#include <fmt/format.h>

#include <algorithm>

#include "grader/cli/common.h"
#include "grader/speed/contenders.h"
#include "grader/speed/estimates.h"
#include "grader/speed/measure.h"
#include "grader/speed/sweep.h"
#include "grader/support/errors.h"
#include "grader/support/progress_bar.h"
#include "grader/support/text.h"

namespace lab {
namespace {

Gpu gpu_for_bench(const Course& course, const BenchArguments& arguments) {
  const std::string advice = fmt::format(
      "With no GPU, `{0} bench --estimate` gives estimated times.\n"
      "On a cluster, `{0} bench --slurm` runs it on a node that has one.",
      lab_command(course));
  if (arguments.backend == "emulator") throw UsageError("bench needs a GPU. " + advice);
  const GpuSearch search = find_gpu();
  if (!search.gpu) throw LabError("bench needs a GPU. " + search.problem + "\n" + advice);
  return *search.gpu;
}

/// A student's answer that fails did not pass. Any other contender that fails is a failure of the lab's.
ExitStatus exit_status_of(const BenchResult& result) {
  ExitStatus status = kAllPassed;
  for (const BenchRow& row : result.rows) {
    for (const Contest* contest : {&row.large, &row.small}) {
      for (const Entry& entry : contest->entries) {
        if (entry.has_failed) status = std::max(status, entry.part == Part::kStudent ? kNotPassed : kLabFailed);
      }
    }
  }
  return status;
}

ExitStatus print_estimates(const EstimateTable& table, const std::string& format) {
  print(format == "json" ? estimates_json(table) : estimates_text(table));
  const auto has_failed = [](const EstimatedRow& row) {
    return std::ranges::any_of(row.answers, &EstimatedAnswer::has_failed);
  };
  return std::ranges::any_of(table.rows, has_failed) ? kNotPassed : kAllPassed;
}

void save_chart(const fs::path& file, const std::string& svg) {
  write_file(file, svg);
  note("The chart is " + shown(file));
}

}  // namespace

int bench_command(const BenchArguments& arguments) {
  const Course course = load_course(course_folder());
  const std::vector<const Benchmark*> benchmarks = select_benchmarks(course, arguments.names);
  const auto gpu = arguments.gpu.empty() ? std::optional(gpu_for_bench(course, arguments)) : std::nullopt;
  if (benchmarks.empty()) throw UsageError("None of this course's exercises has a benchmark.");
  if (!gpu) return print_estimates(estimate_benchmarks(course, benchmarks, arguments.gpu), arguments.format);
  make_output_folder(arguments.folder);

  const BenchResult result = measure(course, benchmarks, gpu, note);
  // Whoever asks for JSON is seldom there to read it, so the log gets the table.
  if (arguments.format == "json") note(bench_text(result));
  print(arguments.format == "json" ? bench_json(result) : bench_text(result));
  save_chart(fs::path(arguments.folder) / "roofline.svg", roofline_svg(result));
  return exit_status_of(result);
}

int estimates_command(const ExerciseArguments& arguments) {
  const Course course = load_course(course_folder());
  require_own_course(course);
  const std::vector<const Assignment*> chosen = named_assignments(course, arguments.exercises);
  for (const Assignment* assignment : chosen) load_answer(course, *assignment, {.solution = true});
  for (const Assignment* assignment : chosen) {
    save_baselines(course, *assignment->exercise, estimate_baselines(course, *assignment, gpu_names(course)));
    print(printable(shown(course.estimates_file(*assignment->exercise))) + "\n");
  }
  return kAllPassed;
}

int sweep_command(const SweepArguments& arguments) {
  const Course course = load_course(course_folder());
  const Answer answer = load_answer(course, course.find(arguments.exercise), arguments.answer);
  std::vector<Block> blocks(arguments.blocks.size());
  std::transform(arguments.blocks.begin(), arguments.blocks.end(), blocks.begin(), parse_block);
  const auto constant = arguments.constant.empty() ? std::nullopt : std::optional(parse_constant(arguments.constant));
  SweepOptions options{choose_gpu(arguments.backend), arguments.gpu};
  if (!options.gpu && options.estimate.empty()) options.estimate = kMarkedGpu;
  if (!options.estimate.empty()) load_gpu(course, options.estimate);  // A mistyped name is reported at once.
  make_output_folder(arguments.folder);

  const Sweep result = [&] {
    const ProgressBar bar;
    return constant ? sweep_constant(answer, *constant, options) : sweep(answer, blocks, options);
  }();
  print(arguments.format == "json" ? sweep_json(result) : sweep_text(result));
  if (result.verdict == Verdict::kTodo && arguments.format != "json") print(todo_text(answer));
  if (result.verdict != Verdict::kPass) return exit_status_of(result.verdict);
  if (!result.problem.empty()) return kNotPassed;
  save_chart(fs::path(arguments.folder) / (result.exercise + ".svg"), sweep_svg(result));
  return kAllPassed;
}

}  // namespace lab
