#include <fmt/format.h>
#include <unistd.h>

#include "grader/cli/course_command.h"
#include "grader/output/text.h"
#include "grader/pipeline/compile/library.h"
#include "grader/support/text.h"

namespace lab {

int run_course_command(const Course& course, const Rubric& rubric, const CourseCommandArguments& arguments) {
  constexpr size_t kLargestFile = 256 * kMegabyte;
  const Answer answer = load_answer(course, course.find("camera"), arguments.answer);
  const fs::path sources = rubric.place.course / "camera_library";
  const std::optional<Gpu> gpu = choose_gpu(arguments.backend);
  const Style style = style_for(STDOUT_FILENO);
  ExerciseResult result = blank_result(answer);
  if (is_unattempted(answer)) {
    result.verdict = Verdict::kTodo;
    print(exercise_text(result, style) + todo_text(answer));
    return kNotPassed;
  }

  const fs::path folder = arguments.folder;
  make_output_folder(folder);
  BuildRequest request = build_request(answer, !gpu, gpu, "");
  request.harness.clear();
  request.entry_point.clear();
  request.sources.push_back(load_source(sources / "trt.cpp"));
  const Build built = build_library(std::move(request), "trt");
  const Executable& library = built.executable_for(gpu);
  if (library.failure) {
    print(exercise_text(with_failure(result, *library.failure), style));
    return exit_status_of(library.failure->verdict);
  }

  // write_file replaces the file, so a program that has the old library loaded keeps running.
  write_file(folder / "libtrt.so", read_file(library.file, kLargestFile));
  write_file(folder / "trt.h", read_file(sources / "trt.h", kLargestFile));
  print(findings_text(library.warnings, style, library.warnings.size()) +
        printable(fmt::format("Wrote libtrt.so and trt.h in {}, from {}, for the {}.\n", shown(folder), result.source,
                              gpu ? gpu->name : "emulator")));
  return kAllPassed;
}

}  // namespace lab
