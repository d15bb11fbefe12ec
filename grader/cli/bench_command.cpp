// The two commands that time kernels: `bench` and `sweep`.
#include <fmt/format.h>

#include <algorithm>

#include "grader/base/errors.h"
#include "grader/base/progress_bar.h"
#include "grader/bench/contenders.h"
#include "grader/bench/measure.h"
#include "grader/bench/sweep.h"
#include "grader/cli/common.h"

namespace lab {
namespace {

Gpu gpu_for_bench(const Course& course, const BenchArguments& arguments, const std::string& exercise) {
  const std::string advice = fmt::format(
      "The emulator's times say nothing about a GPU, but its counters do: try `{0} profile {1}`.\n"
      "On a cluster, `{0} bench --slurm` runs it on a node that has one.",
      lab_command(course), exercise);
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

void save_chart(const fs::path& file, const std::string& svg) {
  write_file(file, svg);
  note("The chart is " + shown(file));
}

}  // namespace

int bench_command(const BenchArguments& arguments) {
  const Course course = load_course(course_folder());
  const std::vector<const Benchmark*> benchmarks = select_benchmarks(course, arguments.names);
  const Gpu gpu = gpu_for_bench(course, arguments, benchmarks.empty() ? "EXERCISE" : benchmarks[0]->exercises[0]);
  if (benchmarks.empty()) throw UsageError("None of this course's exercises has a benchmark.");
  make_output_folder(arguments.folder);

  const BenchResult result = measure(course, benchmarks, gpu, note);
  // Whoever asks for JSON is seldom there to read it, so the log gets the table.
  if (arguments.format == "json") note(bench_text(result));
  print(arguments.format == "json" ? bench_json(result) : bench_text(result));
  save_chart(fs::path(arguments.folder) / "roofline.svg", roofline_svg(result));
  return exit_status_of(result);
}

int sweep_command(const SweepArguments& arguments) {
  const Course course = load_course(course_folder());
  const Answer answer = load_answer(course, course.find(arguments.exercise), arguments.answer);
  std::vector<Block> blocks(arguments.blocks.size());
  std::transform(arguments.blocks.begin(), arguments.blocks.end(), blocks.begin(), parse_block);
  const std::optional<Gpu> gpu = choose_gpu(arguments.backend);
  make_output_folder(arguments.folder);

  const Sweep result = [&] {
    const ProgressBar bar;
    return sweep(answer, blocks, gpu);
  }();
  print(arguments.format == "json" ? sweep_json(result) : sweep_text(result));
  if (result.verdict == Verdict::kTodo && arguments.format != "json") print(todo_text(answer));
  if (result.verdict != Verdict::kPass) return exit_status_of(result.verdict);
  if (!result.problem.empty()) return kNotPassed;
  save_chart(fs::path(arguments.folder) / (result.exercise + ".svg"), sweep_svg(result));
  return kAllPassed;
}

}  // namespace lab
