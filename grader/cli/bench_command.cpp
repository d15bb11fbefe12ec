#include <fmt/format.h>

#include "grader/base/errors.h"
#include "grader/bench/measure.h"
#include "grader/cli/common.h"

namespace lab {

int bench_command(const BenchArguments& arguments) {
  const Course course = load_course(course_folder());
  const std::vector<const Benchmark*> benchmarks = select_benchmarks(arguments.names);
  const std::string advice =
      fmt::format("The emulator's times say nothing about a GPU, but its counters do: try `{} profile {}`.",
                  lab_command(course), benchmarks.front()->exercise);
  if (arguments.backend == "emulator") throw UsageError("bench needs a GPU. " + advice);
  const GpuSearch search = find_gpu();
  if (!search.gpu) throw LabError("bench needs a GPU. " + search.problem + "\n" + advice);

  const BenchResult result = measure(course, benchmarks, *search.gpu, note);
  print(arguments.format == "json" ? bench_json(result) : bench_text(result));
  return kAllPassed;
}

}  // namespace lab
